#include <doctest/doctest.h>

#include "scenarios/commands/cli/commands.h"
#include "scenarios/engine/script/embedded.h"
#include "scenarios/views/explain/comparison.h"
#include "scenarios/views/reports/step_viewer.h"
#include "tests/unit/lessons/replay.h"

namespace minikafka {
namespace {

const std::string narrated_cluster =
    "brokers 3\ntopic orders replicas=1,2,3 min.insync.replicas=2\nproducer p\n";

}  // namespace

TEST_CASE("a false expectation says what was found") {
  const Replay told =
      replay(narrated_cluster + "send p orders A B\nflush p\nexpect log orders is B A");
  CHECK_FALSE(told.run.passed());
  CHECK(told.says(R"("expect log orders is B A" failed, because the log of orders/0 is A B)"));
  CHECK(told.says("expected: expect log orders is B A found: the log of orders/0 is A B"));
}

TEST_CASE("a wait that gives up fails, and the verdict still comes") {
  const Replay told =
      replay(narrated_cluster + "send p orders A\nwait until leader orders is 3 within 2s");
  CHECK_FALSE(told.run.passed());
  CHECK(told.says("after 2s, the leader of orders/0 is broker 1"));
  CHECK(told.says("orders A acked, offset 0 1 stored"));
}

TEST_CASE("a held response dies with its sender, even if the next line releases it") {
  const Replay told = replay(narrated_cluster +
                             "hold produce response\nsend p orders A\nwait until held\ncrash 1\n"
                             "settle\nexpect requests produce from p is 2");
  CHECK(told.run.passed());
}

TEST_CASE("load and retries are folded") {
  CHECK(replay(narrated_cluster + "send p orders m1..m5000").lines.size() < 30);
  const Replay refused = replay(narrated_cluster + "stop 2 3\nsend p orders A");
  CHECK(refused.says("more times, with the same result"));
  CHECK(refused.lines.size() < 50);
}

TEST_CASE("a label cannot drive the terminal") {
  const Replay told = replay(narrated_cluster + "say \"\x1b[2J\"\nsend p orders \"\x1b[31m\"");
  CHECK(told.text.find('\x1b') == std::string::npos);
}

TEST_CASE("a comparison finds the step at which variants differ") {
  const RunComparison comparison = compare(load_script("dedupe-after-failover"), {});
  REQUIRE(comparison.runs.size() == 2);
  REQUIRE(comparison.runs[1].differs());
  CHECK(comparison.runs[1].in_first_run->text.starts_with("does not append B again"));
  CHECK(comparison.runs[1].in_this_run->text.starts_with("appends B at offset 2"));
  CHECK(comparison.runs[0].run.verdict.records[0].sends[0].waited < 100ms);
  CHECK(comparison.runs[0].run.verdict.records[1].sends[0].waited >
        7s);  // B had to wait for the election.
}

TEST_CASE("a comparison calls runs alike only if no word of their steps differs") {
  const RunComparison comparison =
      compare(load_script("lonely-leader"),
              {parse_variation("acks=1,all"), parse_variation("min.insync.replicas=1,2")});
  REQUIRE(comparison.runs[2].name == "acks=all min.insync.replicas=1");
  REQUIRE(comparison.runs[2].differs());
  CHECK(comparison.runs[2].in_first_run->text.find("acks=1") != std::string::npos);
  std::string text;
  TextPage page(text);
  print_comparison(comparison, page);
  CHECK(text.find("Where the runs first differ") != std::string::npos);
  CHECK(text.find("No step differs") == std::string::npos);
}

TEST_CASE("without a leader, neither the table nor an answer gives a number of copies") {
  const Replay told = replay(configure(load_script("lonely-leader"), "clean-election"));
  INFO(told.text);
  CHECK(told.says("orders B acked, offset 1 ? unavailable"));
  CHECK(told.says("B is unavailable (told: acked; copies: unknown)"));
}

TEST_CASE("a comparison matches records by name, in whatever order each run sent them") {
  // B waits behind a commit until that is retried: before C is sent, or after.
  const Script script = parse_script(
      "brokers 1\ntopic orders\nproducer p transactional.id=t\nproducer q\n"
      "begin p\nsend p orders A\nflush p\nhold end-txn request\ncommit p &\nbegin p &\n"
      "send p orders B\nwait 2s\nsend q orders C\nflush p\nabort p\n",
      "f");
  const RunComparison comparison =
      compare(script, {parse_variation("p:request.timeout.ms=1000,3000")});
  REQUIRE(comparison.runs[0].run.verdict.records[1].label == "B");
  REQUIRE(comparison.runs[1].run.verdict.records[1].label == "C");
  const auto rows = comparison_table(comparison).body;
  CHECK(rows[2].cells[0].text.starts_with("B"));
  CHECK(rows[3].cells[1].text == "aborted");
  CHECK(rows[3].cells[2].text == "aborted");
}

TEST_CASE("a comparison has rows for consumers, and marks aborted records") {
  const auto rows = comparison_table(compare(load_script("open-transaction"), {})).body;
  CHECK(rows[5].cells[0].text.ends_with("consumer c"));
  CHECK(rows[5].cells[1].text == "not read");
  CHECK(rows[5].cells[2].text == "read");
  CHECK(rows.back().cells[1].text == "A, [B aborted], C");
}

TEST_CASE("a comparison refuses what Kafka forbids, and runs the rest") {
  const Script script = load_script("lost-ack");
  const RunComparison comparison = compare(
      script, {parse_variation("acks=1,all"), parse_variation("enable.idempotence=true,false")});
  REQUIRE(comparison.runs.size() == 4);
  CHECK(comparison.runs[0].refusal.find("needs acks=all") != std::string::npos);
  CHECK(comparison.runs[1].run.verdict.records[0].fate == Fate::duplicated);
  CHECK(comparison.runs[2].run.verdict.records[0].fate == Fate::stored);
  CHECK_THROWS_AS((void)compare(script, {parse_variation("ack=0,1")}), InputError);
  CHECK_THROWS_AS((void)compare(script, {parse_variation("acks=1,7")}), InputError);
}

TEST_CASE(
    "the step viewer hides the outcome at the prediction, and goes back to the same screens") {
  StepViewer viewer(record_steps(configure(load_script("leader-crash"))), false);
  const auto shows = [&](std::string_view words) {
    return join(viewer.screen(), "\n").find(words) != std::string::npos;
  };
  while (!shows("Predict:")) viewer.press(StepViewer::Key::next_caption);
  const std::vector<std::string> asked = viewer.screen();
  CHECK_FALSE(shows("lost"));
  CHECK_FALSE(shows("down"));
  viewer.press(StepViewer::Key::forward);
  CHECK(shows("broker 1  down"));
  viewer.press(StepViewer::Key::back);
  CHECK(viewer.screen() == asked);
  viewer.press(StepViewer::Key::last);
  CHECK(shows("Answer:  B is lost"));
}

}  // namespace minikafka
