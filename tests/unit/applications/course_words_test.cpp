// The words that the lessons on keys, offsets and databases use, in scripts that are not lessons.
#include "scenarios/views/reports/report.h"
#include "tests/unit/applications/scripts.h"

namespace minikafka {

TEST_CASE("a committed offset counts only with its transaction, and outlives its coordinator") {
  check_lines(R"(
    processor shop in to out commit=transaction
    expect committed shop in is none
    expect lag shop in is none
    hold end-txn request from shop
    send p in A B partition=0
    wait until held end-txn
    expect committed shop in is none
    settle
    expect committed shop in is 2
    expect committed shop in/1 is none
    stop shop
    send p in C partition=0
    crash 1
    settle
    expect lag shop in is 1
  )");
}

TEST_CASE("new partitions have the topic's replicas, and a group takes them up") {
  check_lines(R"(
    consumer c in group.id=g auto.offset.reset=earliest metadata.max.age.ms=1000
    partitions in 4
    expect isr in/3 is 1 2 3
    send p in A partition=3
    settle
    expect read c is A
  )");
}

TEST_CASE("a callback sends a record again only as often as it is told") {
  const Run run = check_lines(R"(
    reject 5 produce request from p with INVALID_RECORD
    send p out A resends=2
    flush p
    wait 5s
    send p out B resends=2
    settle
    expect log out is B
  )");
  CHECK(run.verdict.records.at(0).sends.size() == 3);
}

TEST_CASE("the verdict follows a record and a tombstone along a chain") {
  const Run run = check_lines(R"(
    topic last
    database db
    processor one in to out commit=before session.timeout.ms=6000
    processor two out to last session.timeout.ms=6000
    job three last to db checkpoint.interval.ms=500
    send p in A key=k
    crash one at halfway A
    start one
    send p in none key=k
    crash two at halfway k:null
    start two
    settle
    expect skipped A in out
    expect skipped A in db
    expect repeated none in out
    expect repeated k:null in last
    expect output db is k:null k:null
  )");
  CHECK(run_json(run).text().find(R"("key":"k")") != std::string::npos);
}

TEST_CASE("a record in an outbox or a prepared transaction is on its way, and not skipped") {
  check_lines(R"(
    database db
    database copy
    processor shop in to db and out outbox=true
    job j in to copy
    cut shop from 1
    send p in A partition=1
    wait until output db is A
    wait until read j is A
    checkpoint j
    crash j at checkpointed
    wait 1s
    expect output out is none
    expect output copy is none
    expect skipped none
    start j
    settle
    expect output out is A
    expect output copy is A
  )");
}

TEST_CASE("a dead letter is part of its processor's transaction") {
  check_lines(R"(
    topic dead
    processor shop in to out commit=transaction session.timeout.ms=6000 errors.tolerance=all errors.deadletterqueue.topic.name=dead
    poison shop A
    send p in A B partition=0
    crash shop at halfway A
    start shop
    settle
    expect log dead is A A
    expect output dead is A
    expect output out is B
  )");
}

TEST_CASE("a processor with automatic commits finishes what it has polled before it stops") {
  check_lines(R"(
    processor shop in to out commit=auto
    send p in m1..m20 partition=0
    wait until read shop has m20
    stop shop
    expect output out is m1..m20
    expect lag shop in is 0
  )");
}

}  // namespace minikafka
