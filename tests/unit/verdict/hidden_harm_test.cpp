// Harm that later events could hide from a verdict. The last line of each script denies it.
#include <doctest/doctest.h>

#include "tests/unit/lessons/replay.h"

namespace minikafka {
namespace {

void only_last_line_fails(const std::string& script) {
  const Replay told = replay(script);
  INFO(told.text);
  for (const Expectation& each : told.run.expectations) {
    CHECK(each.held == (&each != &told.run.expectations.back()));
  }
  CHECK_FALSE(told.run.passed());
}

}  // namespace

TEST_CASE("an aborted record stays read when it has expired") {
  only_last_line_fails(R"(brokers 3 log.retention.check.interval.ms=1000
    topic t retention.ms=10000
    producer x transactional.id=x
    consumer c t
    begin x
    send x t A
    flush x
    wait until read c has A
    abort x
    wait 1m
    settle
    expect read-aborted A in c
    expect read-aborted none)");
}

TEST_CASE("an aborted record stays read when an election has removed it") {
  only_last_line_fails(R"(brokers 5
    topic t replicas=4,5 unclean.leader.election.enable=true
    producer x transactional.id=x
    consumer c t
    stop 5
    begin x
    send x t A
    flush x
    wait until read c has A
    abort x
    settle
    crash 4
    start 5
    wait until leader t is 5
    settle
    expect read-aborted A in c
    expect read-aborted none)");
}

TEST_CASE("an aborted copy stays read when the record is sent again") {
  only_last_line_fails(R"(brokers 3
    topic t
    producer x transactional.id=x
    consumer c t
    begin x
    send x t A
    flush x
    wait until read c has A
    abort x
    begin x
    send x t A
    commit x
    settle
    expect read-aborted A in c
    expect read-aborted none)");
}

TEST_CASE("retention does not undo a duplicate") {
  only_last_line_fails(R"(brokers 3 log.retention.check.interval.ms=1000
    topic t retention.ms=10000
    producer p enable.idempotence=false
    consumer c t
    send p t Z
    flush p
    drop produce response to p
    send p t A
    flush p
    wait until read c is Z A A
    wait 1m
    settle
    expect duplicated A
    expect duplicated none)");
}

TEST_CASE("compaction does not undo a duplicate") {
  only_last_line_fails(R"(brokers 3 log.cleaner.backoff.ms=1000
    topic t cleanup.policy=compact segment.ms=1 min.cleanable.dirty.ratio=0.01
    producer p enable.idempotence=false
    consumer c t
    send p t Z key=z
    flush p
    drop produce response to p
    send p t A key=k
    flush p
    wait until read c is Z A A
    send p t Y key=y
    flush p
    send p t X key=y
    flush p
    wait 1m
    settle
    expect duplicated A
    expect duplicated none)");
}

TEST_CASE("retention does not undo a wrong order") {
  only_last_line_fails(R"(brokers 3 log.retention.check.interval.ms=1000
    topic t retention.ms=10000
    producer p enable.idempotence=false linger.ms=0 batch.size=1
    consumer c t
    send p t Z
    flush p
    reject produce request from p with NOT_ENOUGH_REPLICAS
    send p t A B
    wait until read c is Z B A
    wait 1m
    settle
    expect reordered B
    expect reordered none)");
}

TEST_CASE("an earlier tombstone does not stand in for a lost one") {
  only_last_line_fails(R"(brokers 3
    topic t replicas=1,2 unclean.leader.election.enable=true cleanup.policy=compact
    producer p
    send p t A key=k
    flush p
    send p t none key=k
    flush p
    send p t B key=k
    flush p
    stop 2
    send p t none key=k
    flush p
    crash 1
    start 2
    wait until leader t is 2
    settle
    expect lost k:null
    expect lost none)");
}

TEST_CASE("an expired copy does not stand in for a lost one") {
  only_last_line_fails(R"(brokers 3 log.retention.check.interval.ms=1000
    topic t replicas=1,2 unclean.leader.election.enable=true retention.ms=20000
    producer p
    send p t A
    flush p
    wait 1m
    stop 2
    send p t A
    flush p
    crash 1
    start 2
    wait until leader t is 2
    settle
    expect lost A
    expect lost none)");
}

TEST_CASE("a transaction whose marker is lost is not called whole") {
  only_last_line_fails(R"(brokers 5
    topic t replicas=4,5 unclean.leader.election.enable=true
    topic u replicas=1
    producer x transactional.id=x
    begin x
    send x t A
    send x u B
    flush x
    stop 5
    commit x
    settle
    crash 4
    start 5
    wait until leader t is 5
    settle
    expect uncommitted A
    expect torn none)");
}

TEST_CASE("an earlier tombstone does not stand in for one that a reader misses") {
  only_last_line_fails(R"(brokers 3 log.cleaner.backoff.ms=1000
    topic t cleanup.policy=compact segment.ms=1 min.cleanable.dirty.ratio=0 delete.retention.ms=2000
    producer p
    consumer c t group.id=g auto.offset.reset=earliest
    send p t A key=k
    flush p
    send p t none key=k
    flush p
    send p t A2 key=k
    flush p
    settle
    stop c
    send p t none key=k
    flush p
    wait 10ms
    send p t B key=z
    flush p
    wait 10s
    send p t D key=z
    flush p
    wait 20s
    start c
    settle
    expect skipped k:null
    expect skipped none)");
}

}  // namespace minikafka
