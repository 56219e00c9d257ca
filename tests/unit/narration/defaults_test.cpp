// A script has Kafka's defaults, and the heading of its run names those that it has not.
#include <doctest/doctest.h>

#include "scenarios/engine/script/configure.h"
#include "tests/unit/lessons/replay.h"

namespace minikafka {
namespace {

std::string defaults_told(std::string_view script) {
  return own_defaults_text(parse_script(script, "test"));
}

}  // namespace

TEST_CASE("a group starts at the end of a new partition, and so skips what was there") {
  const Replay told = replay(R"(brokers 3
    topic orders replication.factor=3
    producer p metadata.max.age.ms=1000
    consumer c orders group.id=billing
    send p orders A
    wait until read c has A
    partitions orders 2
    wait 3s
    send p orders B partition=1
    wait 6m
    expect skipped B)");
  INFO(told.text);
  CHECK(told.run.passed());
  CHECK(told.says("for orders/1, and starts at offset 1 (auto.offset.reset=latest)"));
}

TEST_CASE("a script has transactions v2 unless it asks for v1") {
  const std::string transaction =
      "\ntopic t\nproducer p transactional.id=x\nbegin p\nsend p t A\ncommit p\n"
      "expect requests add-partitions-to-txn from p is ";
  CHECK(replay("brokers 1" + transaction + "0").run.passed());
  CHECK(replay("brokers 1 transaction.version=1" + transaction + "1").run.passed());
}

TEST_CASE("the heading names each default that is not Kafka's, if the run has a use for it") {
  CHECK(defaults_told("brokers 1\ntopic t\nproducer p").empty());
  CHECK(defaults_told("brokers 1\ntopic t\nconsumer c t auto.offset.reset=earliest").empty());
  CHECK(replay("brokers 3\ntopic t\nconsumer c t\nconsumer d t")
            .says("Defaults that are not Kafka's: auto.offset.reset=earliest for c, d."));
  CHECK(defaults_told("brokers 3\ntopic t\nconsumer c t group.id=g") ==
        "Defaults that are not Kafka's: offsets.topic.num.partitions=3 for the brokers.");
  CHECK(defaults_told("brokers 1 transaction.state.log.num.partitions=50\n"
                      "producer p transactional.id=x") ==
        "Defaults that are not Kafka's: transaction.state.log.min.isr=1 "
        "transaction.state.log.replication.factor=1 for the brokers.");
  CHECK(defaults_told("brokers 3\ntopic in\ntopic out\nprocessor shop in to out") ==
        "Defaults that are not Kafka's: auto.offset.reset=earliest enable.auto.commit=false "
        "isolation.level=read_committed max.poll.records=1 for shop; "
        "offsets.topic.num.partitions=3 for the brokers.");
}

TEST_CASE("the heading tells the brokers' defaults as they are with a user's program") {
  const std::string told = defaults_told("brokers 3\ntopic t\nprogram consumer t");
  CHECK(told.find("offsets.topic.num.partitions=1") != std::string::npos);
  CHECK(told.find("broker.session.timeout.ms=3000") != std::string::npos);
}

}  // namespace minikafka
