#include "scenarios/engine/ledger/replica_log.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "broker/log/log.h"
#include "common/records/marker.h"
#include "common/records/record.h"
#include "common/runtime/random.h"
#include "common/simulated/simulated_disk.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/words/script_reader.h"

namespace minikafka {
namespace {

std::string spelled(std::span<const ListedRecord> records) {
  std::string text;
  for (const ListedRecord& record : records) {
    text += fmt::format("{}:{}/{}/{} ", record.offset.value, record.label, record.epoch.value,
                        static_cast<int>(record.status));
  }
  return text;
}

// Runs a script, and sets the tail of broker 1's log beside the end of its whole log.
void check_tail(const std::string& text, Offset expected_end, bool folds) {
  Story story(Story::Detail::outcome);
  const std::unique_ptr<Stage> stage = make_simulated_stage(1, nullptr);
  REQUIRE(run_script(configure(parse_script(text, "test")), *stage, story).passed());

  const LabelFinder none;
  ReplicaLog whole(stage->disk(BrokerId(1)), {"t", 0}, none);
  ReplicaLog tail(stage->disk(BrokerId(1)), {"t", 0}, none, ReplicaLog::Extent::tail);
  whole.refresh();
  tail.refresh();
  CHECK(tail.end().value == expected_end.value);
  CHECK(spelled(tail.tail(150)) == spelled(whole.tail(150)));
  CHECK((tail.data().records().size() < whole.data().records().size()) == folds);

  const auto is_first = [](const std::string& label) { return label.ends_with("m1"); };
  ReplicaLog thinned(stage->disk(BrokerId(1)), {"t", 0}, none, ReplicaLog::Extent::thinned,
                     is_first);
  thinned.refresh();
  CHECK(spelled(thinned.tail(ReplicaLog::newest_kept)) ==
        spelled(whole.tail(ReplicaLog::newest_kept)));
  CHECK(thinned.data().count("m1") == whole.data().count("m1"));
  CHECK(thinned.data().records().size() < 10'000);
}

// Counts the bytes that are read from it.
struct CountingDisk final : Disk {
  struct CountingFile final : File {
    std::int64_t size() const override { return file->size(); }
    Bytes read(std::int64_t position, std::int64_t size) const override {
      *count += size;
      return file->read(position, size);
    }
    void append(BytesView) override {}
    void truncate(std::int64_t) override {}
    void sync() override {}
    Timestamp modified() const override { return 0; }

    std::unique_ptr<const File> file;
    std::int64_t* count = nullptr;
  };

  std::unique_ptr<const File> open_to_read(const std::string& path) const override {
    auto counting = std::make_unique<CountingFile>();
    counting->file = files.open_to_read(path);
    counting->count = &bytes_read;
    return counting->file ? std::move(counting) : nullptr;
  }
  std::vector<std::string> list(const std::string& folder) const override {
    return files.list(folder);
  }
  std::unique_ptr<File> open(const std::string&) override { return nullptr; }
  void remove(const std::string&) override {}
  void rename(const std::string&, const std::string&) override {}
  void sync_folder_of(const std::string&) override {}
  std::string locate(const std::string& path) const override { return path; }

  SimulatedDisk files;
  mutable std::int64_t bytes_read = 0;
};

// A broker's own log, written by hand, and an observer's view of it.
struct ObservedLog {
  void append(Bytes batch) {
    stamp_leader(batch, log.end_offset(), epoch);
    log.append(batch, config);
  }
  void append_record(const std::string& value, ProducerId in_transaction_of = {}) {
    BatchBuilder builder;
    builder.add({.value = value, .timestamp = 1});
    append(in_transaction_of.known()
               ? builder.finish(Compression::none,
                                {in_transaction_of, ProducerEpoch(0), Sequence(0), true})
               : builder.finish());
  }

  CountingDisk disk;
  Events events;
  TopicConfig config{{{"segment.bytes", "1048576"}}, Settings(Scope::broker)};
  Log log{disk.files, events, "t-0", false};
  LeaderEpoch epoch{0};
  LabelFinder none;
  ReplicaLog observed{disk, {"t", 0}, none};
};

}  // namespace

TEST_CASE("the tail of a log is the end of the whole log") {
  SUBCASE("when it is empty") { check_tail("brokers 1\ntopic t", Offset(0), false); }
  SUBCASE("when it starts inside a compressed batch") {
    check_tail("brokers 1\ntopic t\nproducer p compression.type=lz4\nsend p t m1..m40000",
               Offset(40000), true);
  }
  SUBCASE("when the index has entries to start from") {
    check_tail(
        "brokers 1\ntopic t\nproducer p batch.size=5000\nsend p t a-rather-long-label-1..a-rather-"
        "long-label-40000\nflush p\nstop 1\nstart 1",
        Offset(40000), true);
  }
  SUBCASE("when it spans segments, and transactions have committed, aborted and stayed open") {
    check_tail(R"(brokers 1
                  topic t segment.ms=1000
                  producer p transactional.id=x
                  begin p
                  send p t m1..m30000
                  commit p
                  begin p
                  send p t n1..n20 every=400ms
                  flush p
                  abort p
                  begin p
                  send p t D)",
               Offset(30023), true);
  }
}

TEST_CASE_FIXTURE(ObservedLog, "a log that is followed is the same as one that is read afresh") {
  config.segment_bytes = 600;
  Random random(7);
  for (int step = 0; step < 600; ++step) {
    const std::size_t what = random.below(20);
    const ProducerId producer(static_cast<std::int64_t>(random.below(2)));
    if (what < 6) {
      append_record("m" + std::to_string(step));
    } else if (what < 13) {
      append_record("t" + std::to_string(step), producer);
    } else if (what < 17) {
      append(marker_batch({producer, ProducerEpoch(0), what < 15}, 1));
    } else if (what < 19) {
      log.truncate(std::max(log.start_offset(), log.end_offset() - random.below(5)));
      epoch = epoch + 1;
    } else if (log.segments().size() > 1) {
      log.delete_oldest_segment();
    }
    if (random.below(3) == 0) continue;
    ReplicaLog fresh(disk, {"t", 0}, none);
    fresh.refresh();
    observed.refresh();
    REQUIRE(spelled(observed.tail(1000)) == spelled(fresh.tail(1000)));
    REQUIRE(observed.end() == log.end_offset());
    REQUIRE(observed.has_open_transaction(producer) == fresh.has_open_transaction(producer));
  }
}

TEST_CASE_FIXTURE(ObservedLog, "neither retention nor truncation has a log read again") {
  const std::string padding(20'000, '.');
  std::int64_t written = 0;
  for (int i = 0; i < 200; ++i, written += std::ssize(padding)) {
    append_record(std::to_string(i) + padding);
    if (i % 30 == 29) log.truncate(log.end_offset() - 2);
    if (log.segments().size() > 2) log.delete_oldest_segment();
    observed.refresh();
  }
  CHECK(observed.start() > Offset(0));
  CHECK(disk.bytes_read < written + written / 20);
}

}  // namespace minikafka
