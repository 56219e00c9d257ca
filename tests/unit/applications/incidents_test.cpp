// The words for what happens at work: slow polls, old timestamps, lost and full disks, operators.
#include <doctest/doctest.h>

#include "tests/unit/lessons/replay.h"

namespace minikafka {
namespace {

Replay passing(const std::string& text) {
  Replay told = replay(text);
  INFO(told.text);
  CHECK(!told.run.expectations.empty());
  CHECK(told.run.passed());
  return told;
}

std::string mistake_of(const std::string& line) try {
  (void)parse_script("brokers 2\ntopic t\nproducer p\nconsumer c t\n" + line, "test");
  return "";
} catch (const InputError& mistake) {
  return mistake.what();
}

const std::string slow_shop =
    "brokers 1\ntopic in\ntopic out\nproducer p\n"
    "processor shop in to out work.ms=1000 max.poll.records=3 session.timeout.ms=6000 commit=";
const std::string crash_in_a_poll =
    "\nsend p in A B C\ncrash shop at read C\nstart shop\nsettle\nexpect output out is ";

TEST_CASE("the records of one poll share one commit") {
  passing(slow_shop + "after" + crash_in_a_poll + "A B A B C\nexpect repeated A B");
  passing(slow_shop + "before" + crash_in_a_poll + "A B\nexpect skipped C");
  passing(slow_shop + "transaction" + crash_in_a_poll +
          "A B C\nexpect requests end-txn from shop is 1");
  passing(slow_shop +
          "transaction\nsend p in A B C\ncrash shop at read C\nwait 2m\nexpect skipped none");
  passing(slow_shop +
          "after\nsend p in A B C\nwait 2500ms\nexpect output out is A B\n"
          "expect committed shop in is none\nsettle\nexpect committed shop in is 3");
}

TEST_CASE("a script can ask who has which partition, and how often that has changed") {
  for (const std::string protocol : {"classic", "consumer"}) {
    const std::string member = " t group.id=g group.protocol=" + protocol;
    passing("brokers 1\ntopic t partitions=2\nconsumer a" + member +
            "\nsettle\nexpect assigned a is t/1 t/0\nconsumer b" + member +
            "\nwait until assigned b is t/1\nexpect assigned a is t/0\ncrash a\n"
            "expect assigned a is none\nwait until assigned b is t/0 t/1");
  }
  passing(
      "brokers 1\ntopic t\nconsumer a t group.id=g\nconsumer b t group.id=g\nsettle\n"
      "expect rebalances a is 2\nexpect rebalances b is 1");
  CHECK(mistake_of("expect assigned c is t").find("give it a group.id") != std::string::npos);
}

TEST_CASE("retention goes by the time that a send gives, and the limits by its size") {
  passing(R"(brokers 1
    topic old
    topic young max.message.bytes=1000
    producer p
    send p old A timestamp=-8d
    send p young B timestamp=-6d size=900
    flush p
    send p young C size=1000
    send p old D size=2000000
    flush p
    send p young E timestamp=+2h
    wait 6m
    expect error E is INVALID_TIMESTAMP
    expect expired A
    expect log young is B
    expect error C is MESSAGE_TOO_LARGE
    expect failed D)");
  CHECK(mistake_of("send p t A timestamp=yesterday").find("timestamp must be") !=
        std::string::npos);
  CHECK(mistake_of("send p t m1..m300 size=1000000").find("past the limit") != std::string::npos);
}

TEST_CASE("by_duration starts at the first record that is young enough, or else at the end") {
  passing(R"(brokers 1
    topic t
    producer p
    send p t A timestamp=-2h
    send p t B timestamp=-20m
    flush p
    consumer hour t auto.offset.reset=by_duration:PT1H
    consumer days t auto.offset.reset=by_duration:p1dt0.5s
    consumer minute t auto.offset.reset=by_duration:PT1M
    send p t C
    settle
    expect read hour is B C
    expect read days is A B C
    expect read minute is C)");
  for (const std::string age : {"", "P", "PT", "1h", "-PT1H", "PT1D", "P1H", "PT1S1M"}) {
    CHECK(mistake_of("consumer d t auto.offset.reset=by_duration:" + age).find("PT10M") !=
          std::string::npos);
  }
}

TEST_CASE("a wiped broker is not elected, and copies its logs back") {
  for (const std::string order : {"crash 1\nwipe 1", "wipe 1\nexpect log t on 1 is A\nstop 1"}) {
    passing("brokers 3\ntopic t replicas=1,2,3\nproducer p\nsend p t A\nflush p\n" + order +
            "\nexpect log t on 1 is none\nstart 1\nsettle\nexpect leader t is 2\n"
            "expect log t on 1 is A\nexpect isr t is 1,2,3");
  }
  CHECK(mistake_of("wipe p").find("p is a client") != std::string::npos);
  CHECK(mistake_of("wipe controller").find("only one controller") != std::string::npos);
}

TEST_CASE("a broker with a full disk stops, and can start again once it has room") {
  CHECK(passing(R"(brokers 3
    topic t replicas=1,2,3
    producer p
    send p t A
    flush p
    fill 1
    send p t B
    flush p
    expect leader t is 2
    expect log t on 1 is A
    start 1
    wait 20s
    expect isr t is 2,3
    heal
    start 1
    settle
    expect log t on 1 is A B
    expect lost none)")
            .says("No space left on device"));
}

TEST_CASE("an operator can change a topic, and ask for elections") {
  const Replay told = passing(R"(brokers 2 log.retention.check.interval.ms=1000
    topic t replicas=1,2
    producer p retries=0
    send p t A
    flush p
    stop 1
    elect t
    alter t min.insync.replicas=2
    send p t B
    flush p
    expect error B is NOT_ENOUGH_REPLICAS
    start 1
    settle
    elect t
    expect leader t is 1
    alter t retention.ms=1000
    wait 5s
    expect expired A)");
  CHECK(told.says("\"elect t\" got PREFERRED_LEADER_NOT_AVAILABLE"));
  CHECK(mistake_of("alter t retention.m=1").find("retention.ms") != std::string::npos);
  CHECK(mistake_of("alter t").find("a setting should follow") != std::string::npos);
}

TEST_CASE("a stuck client says why, in the story and in the verdict") {
  const std::string start = "topic t replicas=1,2,3\nproducer p\nconsumer c t group.id=g\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"brokers 3 offsets.topic.replication.factor=1\n" + start + "crash coordinator of c",
       "group g has no coordinator: its partition of __consumer_offsets has no leader"},
      {"brokers 3\n" + start + "consumer d t group.id=g",
       "group g has given this consumer no partition"},
      {"brokers 3\ntopic t replicas=1\nconsumer c t\ncrash 1", "t/0 has no leader"},
      {"brokers 1\ntopic t\nconsumer c t\ncrash controller\ncrash 1",
       "broker 1 advertises localhost:9092, and nobody answers there"}};
  for (const auto& [script, why] : cases) {
    const Replay told = replay(script + "\nwait 1m");
    INFO(told.text);
    CHECK(told.says("is stuck: " + why));
    CHECK(told.says("is still waiting: " + why));
  }
  CHECK(replay("brokers 3\ntopic t\nproducer p transactional.id=p\nbegin p\nsend p t A\nflush p\n"
               "stop 2 3\ncommit p &\nwait 50s")
            .says("is stuck: its coordinator is not ready: __transaction_state"));
  CHECK(!replay("brokers 3\n" + start + "crash 1\nsend p t A\nwait 1m").says("stuck"));
}

}  // namespace
}  // namespace minikafka
