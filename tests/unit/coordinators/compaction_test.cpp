#include "common/base/result.h"
#include "common/simulated/simulated_disk.h"
#include "tests/unit/coordinators/history.h"

namespace minikafka::history {
namespace {

// Dies before its Nth opening, removal or renaming of a file.
class DyingDisk final : public Disk {
 public:
  std::unique_ptr<File> open(const std::string& path) override { return alive().open(path); }
  void remove(const std::string& path) override { alive().remove(path); }
  void rename(const std::string& from, const std::string& to) override { alive().rename(from, to); }
  void sync_folder_of(const std::string& path) override { inner.sync_folder_of(path); }
  [[nodiscard]] std::unique_ptr<const File> open_to_read(const std::string& path) const override {
    return inner.open_to_read(path);
  }
  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override {
    return inner.list(folder);
  }
  [[nodiscard]] std::string locate(const std::string& path) const override { return path; }

  SimulatedDisk inner;
  std::int64_t calls_left = -1;

 private:
  Disk& alive() {
    if (calls_left >= 0 && calls_left-- == 0) throw DiskError("the power is gone");
    return inner;
  }
};

void compact(Log& log, Timestamp now, std::size_t key_bytes = Cleaner::max_key_bytes) {
  const auto cleaner = Cleaner::start(log, small_segments(), stable_end(log), now, key_bytes);
  while (cleaner && cleaner->step() == Cleaner::Progress::working) continue;
}

std::map<std::string, std::string> state_of(const Entries& entries) {
  std::map<std::string, std::string> state;
  for (const auto& [offset, entry] : entries) {
    state.erase(entry.key);
    if (entry.value) state[entry.key] = *entry.value;
  }
  return state;
}

void check_against(const History& history, Log& log) {
  REQUIRE(stable_end(log) == history.last_stable_offset(log.end_offset()));
  const Entries truth = history.committed_below(stable_end(log));
  const Entries read = read_committed(log, 300);
  for (const auto& [offset, entry] : read) {
    REQUIRE((truth.contains(offset) && truth.at(offset) == entry));
  }
  REQUIRE(state_of(read) == state_of(truth));
}

// A new replica learns all that it knows from what compaction has left.
void check_copy(const History& history, Log& log) {
  SimulatedDisk disk;
  Events events;
  Log copy(disk, events, "copy", false);
  log.scan(log.start_offset(), [&](Batch batch) {
    REQUIRE(batch.intact());
    copy.append(batch.bytes(), small_segments());
    return true;
  });
  check_against(history, copy);
  for (const auto& [id, producer] : log.producers().all()) {
    if (producer.recent.empty()) continue;
    REQUIRE(copy.producers().all().at(id).recent.back().last == producer.recent.back().last);
  }
}

TEST_CASE("compaction keeps each key's committed state, wherever the power fails") {
  int deaths = 0;
  for (std::uint64_t seed = 1; seed <= 25; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    DyingDisk disk;
    Events events;
    History history(seed);
    std::optional<Log> log(std::in_place, disk, events, "p", false);
    for (int round = 0; round < 12; ++round) {
      for (int i = 0; i < 20; ++i) history.append_one(*log);
      log->sync();
      disk.calls_left = static_cast<std::int64_t>(random.below(80));
      try {
        compact(*log, history.now, random.below(3) == 0 ? 400 : Cleaner::max_key_bytes);
      } catch (const DiskError&) {
        ++deaths;
        disk.inner.lose_power();
        log.emplace(disk, events, "p", false);
      }
      disk.calls_left = -1;
      check_against(history, *log);
    }
    check_copy(history, *log);
  }
  CHECK(deaths > 50);
}

TEST_CASE("a compacted log's files and its list of aborts follow its keys, not its history") {
  SimulatedDisk disk;
  Events events;
  History history(1);
  Log log(disk, events, "p", false);
  for (int i = 1; i <= 3000; ++i) {
    history.append_one(log);
    if (i % 50 == 0) compact(log, history.now);
  }
  check_against(history, log);
  CHECK(log.end_offset() > Offset(4000));
  CHECK(log.size() < 8000);
  CHECK(disk.list("p").size() < 40);
  CHECK(log.transactions().aborted(Offset(0), log.end_offset()).size() < 10);
}

TEST_CASE("a tombstone outlives its first compaction by delete.retention.ms") {
  SimulatedDisk disk;
  Events events;
  Log log(disk, events, "p", false);
  const auto put = [&](BytesView key, NullableBytes value) {
    BatchBuilder builder;
    builder.add({key, value, 5});
    Bytes batch = builder.finish();
    stamp_leader(batch, log.end_offset(), LeaderEpoch(0));
    log.append(batch, small_segments());
  };
  const Bytes filler(600, 'x');
  const auto first_entry_at = [&](Timestamp now) {
    put("filler", filler);
    put("filler", filler);
    compact(log, now);
    return read_committed(log, 1000).begin()->second;
  };
  put("gone", "1");
  put("gone", std::nullopt);
  CHECK(first_entry_at(100) == Entry{"gone", std::nullopt, 5});
  CHECK(first_entry_at(119) == Entry{"gone", std::nullopt, 5});
  CHECK(first_entry_at(120).key == "filler");
}

TEST_CASE("a round of compaction is given up if the log is truncated under it") {
  SimulatedDisk disk;
  Events events;
  History history(1);
  Log log(disk, events, "p", false);
  for (int i = 0; i < 100; ++i) history.append_one(log);
  const auto cleaner = Cleaner::start(log, small_segments(), stable_end(log), history.now);
  REQUIRE(cleaner->step() == Cleaner::Progress::working);
  log.truncate(Offset(0));
  CHECK(cleaner->step() == Cleaner::Progress::abandoned);
}

}  // namespace
}  // namespace minikafka::history
