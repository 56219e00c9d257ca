// What retention and compaction remove, and what readers pass over.
#include <doctest/doctest.h>

#include "tests/unit/lessons/replay.h"

namespace minikafka {
namespace {

const std::string short_retention =
    "brokers 3 log.retention.check.interval.ms=1000\n"
    "topic orders replicas=1,2,3 retention.ms=20000 segment.ms=1000\n";
const std::string quick_compaction =
    "brokers 3 log.cleaner.backoff.ms=500\n"
    "topic prices replicas=1,2,3 cleanup.policy=compact segment.ms=1000 "
    "min.cleanable.dirty.ratio=0.01\n";

// The script's expectations must hold. Returns each record's fate.
std::string fates_after(const std::string& text) {
  const Replay told = replay(text);
  CHECK_MESSAGE(told.run.passed(), told.text);
  std::vector<std::string> fates;
  for (const RecordVerdict& record : told.run.verdict.records) {
    fates.push_back(record.label + " " + enum_word(record.fate));
  }
  return join(fates, ", ");
}

}  // namespace

TEST_CASE("a segment that goes between the listing and the reading does not empty the log") {
  struct RacingDisk final : Disk {
    std::vector<std::string> list(const std::string& folder) const override {
      std::vector<std::string> names = files.list(folder);
      files.remove("orders-0/00000000000000000000.log");
      return names;
    }
    std::unique_ptr<const File> open_to_read(const std::string& path) const override {
      return files.open_to_read(path);
    }
    std::unique_ptr<File> open(const std::string& path) override { return files.open(path); }
    void remove(const std::string& path) override { files.remove(path); }
    void rename(const std::string& from, const std::string& to) override { files.rename(from, to); }
    void sync_folder_of(const std::string& path) override { files.sync_folder_of(path); }
    std::string locate(const std::string& path) const override { return path; }

    mutable SimulatedDisk files;
  } disk;
  (void)disk.open("orders-0/00000000000000000000.log");
  (void)disk.open("orders-0/00000000000000000002.log");
  const LabelFinder none;
  ReplicaLog log(disk, {"orders", 0}, none);
  log.refresh();
  CHECK(log.start() == Offset(2));
  CHECK(log.end() == Offset(2));
}

TEST_CASE("a lost record is not called expired when the log's start passes its offset") {
  for (const std::string acks : {"0", "1"}) {
    CHECK(fates_after(short_retention + "producer p acks=" + acks + R"(
      send p orders A
      wait until high-watermark orders is 1
      cut 1 from 2 3
      send p orders B
      wait 1s
      crash 1
      wait until leader orders is 2
      settle
      producer q
      send q orders C D
      wait 30s
      start 1
      settle
      stop 2 3
      settle
      expect leader orders is 1
      expect lost B
      expect expired A C D)") == "A expired, B lost, C expired, D expired");
  }
}

TEST_CASE("a record expires on a follower, which is then elected") {
  CHECK(fates_after(short_retention +
                    "producer p\nsend p orders A\nwait 18s\ncrash 1\nsettle\nexpect lost none") ==
        "A expired");
}

TEST_CASE("a lost record is not called compacted when its key is used again") {
  CHECK(fates_after(quick_compaction + R"(producer p acks=1
    send p prices first key=tea
    wait until high-watermark prices is 1
    cut 1 from 2 3
    send p prices second key=tea
    wait 1s
    crash 1
    settle
    send p prices third fourth key=tea
    wait 2s
    send p prices other key=milk
    wait 5s
    expect compacted first third
    expect log prices is fourth other)") ==
        "first compacted, second lost, third compacted, fourth stored, other stored");
}

TEST_CASE("compaction tears no transaction, and a late reader skips nothing") {
  CHECK(fates_after(quick_compaction + R"(producer p transactional.id=t
    begin p
    send p prices old new key=tea
    commit p
    wait 2s
    begin p
    send p prices other key=milk
    commit p
    wait 5s
    consumer c prices
    settle
    expect read c is new other
    expect torn none
    expect skipped none)") == "old compacted, new stored, other stored");
}

TEST_CASE("readers skip what retention deleted before they came to it") {
  CHECK(fates_after(short_retention + R"(topic receipts retention.ms=20000
    producer p
    processor shop orders to receipts session.timeout.ms=6000
    consumer c orders
    send p orders A
    settle
    crash shop
    pause c
    wait 1s
    send p orders B
    wait 30s
    send p orders C
    start shop
    wait until output receipts has C
    expect skipped B in receipts
    settle
    expect skipped B in receipts
    expect skipped B in c
    expect repeated none)") == "A expired, B expired, C stored");
}

TEST_CASE("a reset to the end skips records, and sharing them in a group does not") {
  const Replay told = replay(R"(brokers 1
    topic orders partitions=2
    producer p
    send p orders A partition=0
    flush p
    consumer late orders auto.offset.reset=latest
    consumer one orders group.id=g auto.offset.reset=earliest
    consumer two orders group.id=g
    send p orders B partition=1
    settle
    stop one
    settle
    expect skipped A in late
    expect skipped none in one
    expect skipped none in two)");
  INFO(told.text);
  CHECK(told.run.passed());
  CHECK(told.run.verdict.records[0].places_of(Anomaly::skipped) ==
        std::vector<std::string>{"late"});
  CHECK(told.run.verdict.records[1].places_of(Anomaly::skipped).empty());
  CHECK(told.says("A: skipped. late has moved past it without reading it."));
}

TEST_CASE("a run says which of its faults fired") {
  const Replay told = replay(R"(brokers 2
    topic orders
    producer p
    drop produce response
    drop produce response to 2
    crash 2
    crash 2
    start 2
    send p orders A
    wait until leader orders is 2 within 5s
    pause 1)");
  std::vector<std::pair<int, bool>> fired;
  for (const FaultOutcome& fault : told.run.faults) fired.emplace_back(fault.line, fault.fired);
  CHECK(fired == decltype(fired){{4, true}, {5, false}, {6, true}, {7, false}, {11, false}});
  CHECK(run_json(told.run).text().find(
            R"("faults":[{"line":4,"text":"drop produce response","fired":true},)") !=
        std::string::npos);
}

TEST_CASE("a record does not overtake one whose first copy has expired") {
  CHECK(fates_after(short_retention +
                    "producer p\nsend p orders A\nwait 10s\nsend p orders B A\nwait 15s\nsettle\n"
                    "expect log orders is B A\nexpect reordered none\n") == "A stored, B stored");
}

}  // namespace minikafka
