#include "scenarios/engine/apps/alignment.h"
#include "scenarios/engine/apps/two_phase_sink.h"
#include "scenarios/views/reports/report.h"
#include "tests/unit/applications/scripts.h"

namespace minikafka {

TEST_CASE("a record behind a barrier waits for the other barriers") {
  const TopicPartition near{"clicks", 0};
  const TopicPartition far{"clicks", 1};
  Alignment alignment(2);
  CHECK(alignment.admit({near, 0}));
  CHECK(alignment.barrier_from(near) == 1);
  CHECK_FALSE(alignment.admit({near, 1}));
  CHECK(alignment.admit({far, 0}));
  CHECK(alignment.barrier_from(far) == 0);
  const std::vector<ConsumerRecord> held = alignment.release();
  REQUIRE(held.size() == 1);
  CHECK(held[0].offset == 1);
  CHECK(alignment.admit({near, 2}));
}

TEST_CASE("a file sink reads back whatever values are in it") {
  SimulatedDisk disk;
  const std::vector<std::string> values{"a \"b\"\n", "", "c \\ d"};
  const auto sink = make_file_sink(disk, "out");
  const auto succeeds = [](ErrorCode error) { CHECK(error == ErrorCode::none); };
  sink->begin(1, succeeds);
  for (const std::string& value : values) sink->write({.value = value});
  sink->pre_commit(succeeds);
  CHECK(read_file_sink(disk, "out", true).empty());
  sink->commit(1, "", succeeds);
  CHECK(read_file_sink(disk, "out", true) == values);
}

TEST_CASE("a service that rejects a call charges nothing for it") {
  check_lines(R"(
    service bank
    processor shop in to out charging bank commit=transaction
    reject charge request with UNKNOWN_SERVER_ERROR
    send p in A
    wait until output out is A
    expect output bank is A
    expect requests charge from shop is 2)");
}

TEST_CASE("work for an aborted record is a phantom") {
  for (const std::string isolation : {"read_uncommitted", "read_committed"}) {
    const Run run = check_lines("processor shop in to out isolation.level=" + isolation + R"(
      producer t transactional.id=t
      begin t
      send t in A
      wait 2s
      abort t
      settle
      expect phantom )" + (isolation == "read_committed" ? "none" : "A"));
    CHECK(run.verdict.records[0].fate == Fate::aborted);
  }
}

TEST_CASE("message faults reach a service, and the verdict counts its charges") {
  const Run run = check_lines(R"(
    service bank
    processor shop in to out charging bank commit=transaction
    drop charge request
    send p in A key=ann
    wait until output out is A
    drop charge response
    send p in B key=ann
    settle
    expect output bank is B A B
    expect repeated B in bank
    expect repeated none in out
    expect requests charge from shop is 4)");
  CHECK(run.verdict.balances.at("bank").at("ann") == 70);
  CHECK(run_json(run).text().find(R"("reads":{"shop":1},"outputs":{"out":1},"effects":{"bank":2},)"
                                  R"("skipped":[],"repeated":["bank"])") != std::string::npos);
}

TEST_CASE("a condition on output fails, and says what holds instead") {
  const Run run = run_lines(R"(
    processor shop in to out commit=before session.timeout.ms=6000
    send p in A
    crash shop at halfway
    start shop
    settle
    expect skipped none
    expect repeated A
    expect output out has A)");
  REQUIRE(run.expectations.size() == 3);
  CHECK(run.expectations[0].found.ends_with("the output in out lacks it"));
  CHECK_FALSE(run.expectations[1].held);
  CHECK(run.expectations[2].found == "the output of out is empty");
}

TEST_CASE("an application that is down, or waits for a dead service, has skipped nothing") {
  check_lines(R"(
    service bank
    processor shop in to out charging bank
    job j in to out
    crash bank j
    send p in A
    settle
    expect read shop is A
    expect output out is none
    expect skipped none)");
}

TEST_CASE("a point that is never reached is a warning, and the fault still happens") {
  const Run run = run_lines(R"(
    processor shop in to out
    send p in A
    crash shop at read B within 1s
    send p in B
    settle
    expect output out is A)");
  CHECK(run.passed());
  CHECK(run.remarks ==
        std::vector<std::string>{"shop has not come to the point \"read\" within 1s."});
}

TEST_CASE("on a live cluster, an application whose line gave up can be started later") {
  Story story(Story::Detail::outcome);
  const std::unique_ptr<Stage> stage = make_simulated_stage(1, nullptr);
  Runner runner(*stage, story);
  REQUIRE(runner.run(*ScriptReader().read("brokers 1")));
  ScriptReader reader(1);
  const auto type = [&](std::string_view text) { return runner.run(*reader.read(text)); };
  CHECK_FALSE(type("processor shop in to out"));
  CHECK_FALSE(type("crash coordinator of shop"));
  CHECK_FALSE(type("crash shop at read"));
  for (const char* line : {"wait until read shop is none", "topic in", "topic out", "start shop",
                           "producer p", "send p in A", "wait until output out is A"}) {
    CHECK_MESSAGE(type(line), std::string(line));
  }
}

TEST_CASE("a processor whose successor has fenced it stops") {
  check_lines(R"(
    processor old in to out commit=transaction group.id=g transactional.id=x session.timeout.ms=6000
    send p in A
    pause old at halfway
    processor new in to out commit=transaction group.id=g transactional.id=x
    settle
    expect error old is PRODUCER_FENCED
    expect output out is A)");
}

TEST_CASE(
    "a processor that is stopped finishes its record, and one that cannot commit repeats it") {
  check_lines(R"(
    processor shop in to out
    send p in A
    pause shop at read
    resume shop
    stop shop
    start shop
    reject offset-commit request with ILLEGAL_GENERATION
    send p in B
    settle
    expect output out is A B B)");
}

TEST_CASE("a job's output is exact, wherever it loses power") {
  for (const std::string sink : {"kafka", "file"}) {
    INFO(sink);
    check_lines("job j in to out checkpoint.interval.ms=300 sink=" + sink + R"(
      send p in a1..a40 partition=0 every=100ms
      send p in b1..b40 partition=1 every=100ms
      crash j at pre-committed
      start j
      crash j at checkpointed
      power-off j
      start j
      wait 1200ms
      power-off j
      start j
      settle
      expect error j is none
      expect output out is a1..a40 b1..b40)");
  }
}

TEST_CASE("a job whose output is refused starts over from its checkpoint") {
  check_lines(R"(
    job j in to out checkpoint.interval.ms=500
    reject produce request from j with INVALID_RECORD
    send p in A B
    settle
    expect error j is INVALID_RECORD
    expect output out is A B
    checkpoint j
    settle
    crash j
    start j
    settle
    expect error j is INVALID_RECORD
    expect output out is A B)");
}

}  // namespace minikafka
