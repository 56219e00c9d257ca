#include "scenarios/commands/live/log_tail.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/script/checker.h"
#include "scenarios/engine/script/configure.h"

namespace minikafka {
namespace {

std::string spelled(std::span<const ListedRecord> records) {
  std::string text;
  for (const ListedRecord& record : records) {
    const bool marker = record.status >= TransactionStatus::commit_marker;
    text += fmt::format("{}:{}/{}/{} ", record.offset.value, marker ? "" : record.label,
                        record.epoch.value, static_cast<int>(record.status));
  }
  return text;
}

// Runs a script, and sets each replica's tail beside the end of its whole log.
void check_tails(const std::string& text, Offset expected_end) {
  constexpr std::size_t most = 12;
  Story story(Story::Detail::outcome);
  const std::unique_ptr<Stage> stage = make_simulated_stage(1, nullptr);
  REQUIRE(run_script(configure(parse_script(text, "test")), *stage, story).passed());

  const Snapshot whole = Observer(*stage).snapshot();
  for (const Snapshot::Replica& replica : whole.partitions.at(0).replicas) {
    const page::LogTail tail = page::read_tail(stage->disk(replica.broker), {"t", 0}, most);
    CHECK(tail.end.value == expected_end.value);
    CHECK(spelled(tail.records) ==
          spelled(std::span(replica.tail).last(std::min(most, replica.tail.size()))));
  }
}

TEST_CASE("the tail of a log is the end of the whole log") {
  SUBCASE("when it is empty") { check_tails("brokers 1\ntopic t", Offset(0)); }
  SUBCASE("when it starts inside a compressed batch") {
    check_tails(
        "brokers 2\ntopic t replicas=1,2\nproducer p compression.type=lz4\nsend p t m1..m100",
        Offset(100));
  }
  SUBCASE("when the index has entries to start from") {
    check_tails(
        "brokers 1\ntopic t\nproducer p batch.size=2000\nsend p t m1..m8000\nflush p\nstop "
        "1\nstart 1",
        Offset(8000));
  }
  SUBCASE("when it spans segments") {
    check_tails("brokers 1\ntopic t segment.ms=1000\nproducer p\nsend p t m1..m20 every=400ms",
                Offset(20));
  }
  SUBCASE("when transactions have committed, aborted and stayed open") {
    check_tails(R"(brokers 1
                   topic t
                   producer p transactional.id=x
                   begin p
                   send p t A B
                   commit p
                   begin p
                   send p t C
                   flush p
                   abort p
                   begin p
                   send p t D)",
                Offset(6));
  }
}

}  // namespace
}  // namespace minikafka
