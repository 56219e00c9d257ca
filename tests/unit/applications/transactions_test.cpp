#include "scenarios/views/reports/report.h"
#include "tests/unit/applications/scripts.h"

namespace minikafka {

TEST_CASE("a record's fate follows its transaction") {
  const Run run = check_lines(R"(
    producer t transactional.id=t
    begin t
    send t out A
    flush t
    abort t
    begin t
    send t out A B
    commit t
    begin t
    send t out C
    settle
    expect log out is A A B C
    expect output out is A B
    expect uncommitted C
    expect last-stable-offset out is 5
    expect high-watermark out is 6
    expect duplicated none
    expect aborted none
    expect torn none)");
  const RecordVerdict& resent = run.verdict.records.at(0);
  CHECK(resent.fate == Fate::stored);
  CHECK(resent.copies == 2);
  CHECK(resent.aborted_copies == 1);
  CHECK(run.verdict.records.at(2).fate == Fate::uncommitted);
  CHECK(run_json(run).text().find(R"("transaction":"aborted")") != std::string::npos);
}

TEST_CASE("a call that fails is recorded, and the script goes on") {
  check_lines(R"(
    producer greedy transactional.id=g transaction.timeout.ms=900001
    expect error greedy is INVALID_TRANSACTION_TIMEOUT
    producer t transactional.id=t
    send t out A
    flush t
    expect error A is INVALID_TXN_STATE
    reject end-txn request with PRODUCER_FENCED
    begin t
    send t out B
    commit t
    expect error t is PRODUCER_FENCED
    expect uncommitted B
    expect lost none)");
}

TEST_CASE("lines that follow a commit with & wait for its outcome") {
  check_lines(R"(
    producer t transactional.id=t
    hold end-txn response
    begin t
    send t out A B every=10ms
    commit t &
    begin t &
    send t out C
    wait until held end-txn
    wait 1s
    expect log out is A B
    release
    commit t
    settle
    expect output out is A B C
    expect error t is none)");
}

TEST_CASE("settle waits for the markers of a transaction whose coordinator has died") {
  check_lines(R"(
    producer t transactional.id=till
    begin t
    send t out A
    drop 6 write-txn-markers request
    commit t
    crash coordinator of t, t
    expect uncommitted A
    settle
    expect leader out is 1
    expect output out is A)");
}

TEST_CASE("under v1, a stale abort loses a record whose commit succeeded") {
  const Run run = check_lines(R"(
    producer t transactional.id=t request.timeout.ms=1000
    begin t
    send t out A
    flush t
    hold end-txn request
    abort t
    begin t
    send t out B
    flush t
    release
    wait until aborted B
    send t in C
    commit t
    settle
    expect error t is none
    expect aborted A
    expect lost B
    expect torn B C)",
                              {parse_override("transaction.version=1")});
  CHECK_FALSE(run.verdict.records.at(0).has(Anomaly::torn));
}

TEST_CASE("settle waits until a group has handed on a dead member's partitions") {
  check_lines(R"(
    consumer a in group.id=g session.timeout.ms=6000 auto.commit.interval.ms=500
    consumer b in group.id=g session.timeout.ms=6000
    consumer c in group.id=g session.timeout.ms=6000
    send p in A partition=0
    send p in B partition=1
    wait 2s
    expect read a is A
    expect read b is B
    expect read c is none
    crash a
    stop b
    send p in C partition=0
    settle
    expect read c is C)");
}

}  // namespace minikafka
