#include "broker/log/log.h"

#include <doctest/doctest.h>

#include "broker/log/log_events.h"
#include "broker/log/retention.h"
#include "common/base/result.h"
#include "common/records/record.h"
#include "common/runtime/random.h"
#include "common/simulated/simulated_clock.h"
#include "common/simulated/simulated_disk.h"

using namespace minikafka;

namespace {

// A log on a disk that forgets, beside a plain list of the batches that it should hold.
struct LogOnDisk {
  LogOnDisk() { reopen(false); }

  void reopen(bool clean) {
    log.reset();
    log = std::make_unique<Log>(disk, events, "t-0", clean);
  }

  void append(int records, std::size_t value_size = 10, std::int64_t gap = 0) {
    BatchBuilder builder;
    const std::string value(value_size, 'x');
    for (int i = 0; i < records; ++i) builder.add({.value = value, .timestamp = ++now});
    Bytes batch = builder.finish();
    stamp_leader(batch, log->end_offset() + gap, epoch);
    log->append(batch, config);
    model.push_back(batch);
  }

  [[nodiscard]] std::vector<Bytes> stored() const {
    std::vector<Bytes> batches;
    log->scan(log->start_offset(), [&](Batch batch) {
      batches.emplace_back(batch.bytes());
      return true;
    });
    return batches;
  }

  void forget_from(Offset offset) {
    std::erase_if(model, [&](const Bytes& batch) { return Batch(batch).end_offset() > offset; });
  }
  void rewrite(BytesView bytes) { replace_file(disk, segment, bytes, Durability::synced); }
  // Unlike rewrite(), this changes the file that the log has open.
  void overwrite(const std::string& path, BytesView bytes) {
    const std::unique_ptr<File> file = disk.open(path);
    file->truncate(0);
    file->append(bytes);
  }
  [[nodiscard]] Bytes segment_bytes() const { return read_file(disk, segment).value_or(""); }

  const std::string segment = "t-0/00000000000000000000.log";
  SimulatedDisk disk;
  Events events;
  TopicConfig config{{}, Settings(Scope::broker)};
  std::unique_ptr<Log> log;
  std::vector<Bytes> model;
  LeaderEpoch epoch{0};
  Timestamp now = 1000;
};

void change_at_random(LogOnDisk& it, Random& random) {
  const Offset start = it.log->start_offset();
  const Offset end = it.log->end_offset();
  switch (random.below(16)) {
    case 0: {
      const Offset cut = end - std::min<std::int64_t>(end - start, random.below(12));
      it.log->truncate(cut);
      return it.forget_from(cut);
    }
    case 1: it.log->close(); return it.reopen(true);
    case 2: return it.reopen(false);
    case 3: {
      const Offset synced = end - it.log->unsynced_records();
      it.disk.lose_power();
      it.reopen(false);
      REQUIRE(it.log->end_offset() >= synced);
      return it.forget_from(it.log->end_offset());
    }
    case 4: return it.log->sync();
    case 5: it.epoch = it.epoch + 1; return;
    case 6:
      if (it.log->size() < 40'000) return;
      it.log->delete_oldest_segment();
      std::erase_if(it.model, [&](const Bytes& batch) {
        return Batch(batch).base_offset() < it.log->start_offset();
      });
      return;
    default: it.append(1 + static_cast<int>(random.below(4)), random.below(1500));
  }
}

}  // namespace

TEST_CASE_FIXTURE(LogOnDisk, "a read from the middle of a batch returns that whole batch") {
  append(3);
  append(3);
  CHECK(log->read({Offset(4), log->end_offset(), 1000}) == model[1]);
  CHECK(log->read({Offset(0), log->end_offset(), 1}) == model[0]);  // Or a reader would be stuck.
  CHECK(log->read({Offset(0), Offset(5), 1000}) == model[0]);
}

TEST_CASE_FIXTURE(LogOnDisk, "a torn tail is cut, wherever the write was interrupted") {
  append(2);
  append(2);
  const Bytes whole = segment_bytes();
  for (std::size_t size = model[0].size(); size < whole.size(); ++size) {
    rewrite(whole.substr(0, size));
    reopen(false);
    REQUIRE(log->end_offset() == Offset(2));
    REQUIRE(segment_bytes() == model[0]);
  }
}

TEST_CASE_FIXTURE(LogOnDisk, "damage in the middle is reported, and never served or discarded") {
  for (int i = 0; i < 3; ++i) append(1);
  const Bytes whole = segment_bytes();
  for (std::size_t at = 0; at < model[1].size(); ++at) {
    if (at >= Batch::leader_epoch_at && at < Batch::magic_at) continue;  // Kafka's CRC omits it.
    CAPTURE(at);
    Bytes damaged = whole;
    damaged[model[0].size() + at] ^= 0x10;
    rewrite(damaged);
    CHECK_THROWS_WITH_AS(reopen(false), doctest::Contains("00000000000000000000.log is damaged"),
                         DiskError);
    CHECK(segment_bytes() == damaged);
  }
}

TEST_CASE_FIXTURE(LogOnDisk, "damage that a clean start skips is found before it is served") {
  for (int i = 0; i < 20; ++i) append(1, 2000);
  log->close();
  Bytes damaged = segment_bytes();
  damaged[model[0].size() + 100] ^= 1;
  rewrite(damaged);
  reopen(true);
  CHECK(log->read({Offset(19), Offset(20), 100}) == model[19]);
  CHECK_THROWS_WITH_AS(static_cast<void>(stored()), doctest::Contains("offset 1."), DiskError);
}

TEST_CASE_FIXTURE(LogOnDisk, "no changed byte is fetched, though its batch was read before") {
  for (int i = 0; i < 3; ++i) append(40);
  const Bytes whole = segment_bytes();
  const auto fetch = [&](Offset from) {
    return Bytes(log->fetch({from, Offset(120), 1 << 20}).batches.bytes);
  };
  for (std::size_t at = model[0].size(); at < whole.size(); ++at) {
    for (const Offset from : {Offset(0), Offset(40), Offset(50)}) {
      for (const int bit : {0x01, 0x08, 0x10}) {
        CAPTURE(at);
        overwrite(segment, whole);
        REQUIRE(fetch(Offset(0)) == whole);
        REQUIRE(log->read({Offset(0), Offset(40), 1}) == model[0]);
        Bytes damaged = whole;
        damaged[at] = static_cast<char>(damaged[at] ^ bit);
        overwrite(segment, damaged);
        REQUIRE_THROWS_WITH_AS(fetch(from), doctest::Contains(".log is damaged"), DiskError);
      }
    }
  }
}

TEST_CASE_FIXTURE(LogOnDisk,
                  "a time index that is zeroed in part or cut short misleads no search") {
  // Times rise, but not with every batch.
  for (int i = 0; i < 24; ++i) {
    now += i % 5 == 3 ? -25 : 10;
    append(1, 2500);
  }
  now -= 100;
  for (int i = 0; i < 4; ++i) append(1, 2500);
  log->close();
  const std::string path = log_file_name("t-0", Offset(0), ".timeindex");
  const Bytes whole = read_file(disk, path).value_or("");
  REQUIRE(whole.size() > 60);
  const auto check_searches = [&] {
    for (const Bytes& wanted : model) {
      const Timestamp time = Batch(wanted).max_timestamp();
      const auto first = std::ranges::find_if(
          model, [&](const Bytes& batch) { return Batch(batch).max_timestamp() >= time; });
      REQUIRE(log->find(time).value_or(TimedOffset{}).offset == Batch(*first).base_offset());
    }
  };
  for (std::size_t end = 1; end <= whole.size(); ++end) {
    CAPTURE(end);
    const std::size_t length = std::min<std::size_t>(end, 30);
    const Bytes zeroed = Bytes(whole).replace(end - length, length, length, '\0');
    for (const Bytes& damaged : {whole.substr(0, end), zeroed}) {
      overwrite(path, damaged);
      reopen(true);
      check_searches();
      log->close();
    }
    overwrite(path, whole);
    reopen(true);
    overwrite(path, zeroed);  // While the log is open.
    check_searches();
  }
}

TEST_CASE_FIXTURE(LogOnDisk, "a fetch has all the whole batches that its limits allow") {
  Random random(1);
  for (int i = 0; i < 300; ++i) {
    // As after compaction, some offsets are missing.
    const auto gap = static_cast<std::int64_t>(random.below(4) == 0 ? random.below(9) : 0);
    append(1 + static_cast<int>(random.below(3)), random.below(3000), gap);
  }
  const auto any_offset = [&] { return Offset(0) + random.below(log->end_offset().value + 1); };
  for (int trial = 0; trial < 1000; ++trial) {
    const auto max_bytes = static_cast<std::int64_t>(random.below(1 << random.below(21)));
    const ReadRange range{any_offset(), any_offset(), max_bytes, trial % 2 == 0};
    Bytes expected;
    for (const Bytes& batch : model) {
      if (Batch(batch).end_offset() <= range.from) continue;
      const bool fits = std::ssize(expected) + std::ssize(batch) <= max_bytes ||
                        (expected.empty() && range.at_least_one);
      if (!fits || Batch(batch).end_offset() > range.below) break;
      expected += batch;
    }
    const auto [batches, end] = log->fetch(range);
    REQUIRE((BytesView(batches.bytes) == expected));
    if (expected.empty()) continue;
    const auto last = std::ranges::find(model, split_batches(expected).back().bytes());
    REQUIRE(end == (last + 1 == model.end() ? log->end_offset() : Batch(last[1]).base_offset()));
  }
}

TEST_CASE_FIXTURE(LogOnDisk, "a batch that claims offsets beyond the end is damage, not a wait") {
  for (int i = 0; i < 20; ++i) append(1, 5000);
  log->close();
  Bytes damaged = segment_bytes();
  damaged[Batch::last_offset_delta_at] ^= 0x10;
  rewrite(damaged);
  reopen(true);
  CHECK_THROWS_AS(static_cast<void>(log->read({Offset(0), Offset(20), 100})), DiskError);
}

TEST_CASE_FIXTURE(LogOnDisk, "an index that points at the wrong batch is damage, not a gap") {
  for (int i = 0; i < 20; ++i) append(1, 5000);
  log->close();
  const std::string path = log_file_name("t-0", Offset(0), ".index");
  Bytes index = read_file(disk, path).value_or("");
  index.replace(4, 4, index.substr(44, 4));  // The entry for offset 1 gets the position of 6.
  replace_file(disk, path, index, Durability::synced);
  reopen(true);
  CHECK_THROWS_AS(static_cast<void>(log->read({Offset(1), Offset(20), 100})), DiskError);
}

TEST_CASE_FIXTURE(LogOnDisk, "a changed digit in the start offset hides no record") {
  for (int i = 0; i < 5; ++i) append(1);
  log->raise_start(Offset(2));
  for (const char* file : {"t-0/start.offset", "t-0/start.offset.twin"}) {
    overwrite(file, "3");
    reopen(false);
    CHECK(log->start_offset() == Offset(2));
    overwrite(file, "2");
  }
}

TEST_CASE_FIXTURE(LogOnDisk, "retention deletes whole segments, and only committed ones") {
  config.segment_bytes = 1000;
  for (int i = 0; i < 3; ++i) append(1, 800);
  const auto verdict = [&](std::int64_t watermark, Timestamp when) {
    return check_retention(*log, Offset(watermark), config, when).value;
  };
  CHECK_FALSE(verdict(3, now).has_value());
  CHECK(verdict(3, now + to_millis(config.retention_age)) == RetentionReason::too_old);
  config.retention_bytes = 1000;
  CHECK(verdict(3, now) == RetentionReason::too_large);
  CHECK_FALSE(verdict(0, now).has_value());
}

TEST_CASE("through appends, cuts, crashes and power losses a log is a list of its batches") {
  for (std::uint64_t seed = 1; seed <= 25; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    LogOnDisk it;
    it.config.segment_bytes = 20'000;
    for (int step = 0; step < 120; ++step) {
      change_at_random(it, random);
      REQUIRE(it.stored() == it.model);
      if (it.model.empty()) continue;

      const Batch batch(it.model[random.below(it.model.size())]);
      REQUIRE(it.log->read({batch.last_offset(), it.log->end_offset(), 1}) == batch.bytes());
      REQUIRE(it.log->epochs().epoch_at(batch.base_offset()) == batch.leader_epoch());
      REQUIRE(it.log->find(batch.max_timestamp()).value_or(TimedOffset{}).offset ==
              batch.last_offset());
    }
  }
}

TEST_CASE_FIXTURE(LogOnDisk, "a segment that is missing or cut short is damage, wherever it was") {
  config.segment_bytes = 2000;
  for (int i = 0; i < 8; ++i) append(1, 800);
  log->delete_oldest_segment();
  log->close();
  for (const std::int64_t base : {2, 4, 6}) {
    const std::string path = log_file_name("t-0", Offset(base), ".log");
    const Bytes whole = read_file(disk, path).value_or("");
    const std::string lacking = "lacks offsets " + std::to_string(base);
    CAPTURE(base);
    disk.remove(path);
    CHECK_THROWS_WITH_AS(reopen(true), doctest::Contains(lacking.c_str()), DiskError);
    replace_file(disk, path, whole.substr(0, whole.size() / 2), Durability::synced);
    CHECK_THROWS_WITH_AS(reopen(true), doctest::Contains("lacks offsets"), DiskError);
    if (base < 6) CHECK_THROWS_AS(reopen(false), DiskError);  // No crash explains it.
    replace_file(disk, path, whole, Durability::synced);
    reopen(true);
    CHECK(log->end_offset() == Offset(8));
  }
}

TEST_CASE("records without a timestamp grow old by the time of their file") {
  SimulatedClock clock;
  SimulatedDisk disk(&clock);
  Events events;
  const TopicConfig config({{"retention.ms", "60000"}, {"segment.ms", "30000"}},
                           Settings(Scope::broker));
  Log log(disk, events, "t-0", false);
  const auto expired = [&] {
    return check_retention(log, log.end_offset(), config, clock.wall_time()).value.has_value();
  };
  for (int i = 0; i < 4; ++i) {
    BatchBuilder builder;
    builder.add({.value = "x", .timestamp = -1});
    Bytes batch = builder.finish();
    stamp_leader(batch, log.end_offset(), LeaderEpoch(0));
    log.append(batch, config);
    clock.step(clock.now() + 20s);
  }
  CHECK(log.segments().size() == 2);
  CHECK_FALSE(expired());
  clock.step(clock.now() + 21s);
  CHECK(expired());
}
