// What a producer does when things go wrong on the way: acks, retries, timeouts and idempotence.
#include "client/producer/producer_events.h"
#include "tests/unit/client/world.h"

namespace minikafka::client_tests {

TEST_CASE("acks says how long a record waits for followers that are cut off") {
  for (const auto& [acks, told] : KeyValues{{"0", "A@-1"}, {"1", "A@1"}, {"all", ""}, {"-1", ""}}) {
    CAPTURE(acks);
    World world;
    world.create("t");
    TestProducer producer(world, {{"acks", acks}});
    producer.warm_up();
    world.pass(1s);
    world.stage->faults().cut("1", "3");
    producer.send("A");
    world.pass(5s);
    CHECK(producer.told == told);
  }
}

TEST_CASE("a lost answer") {
  World world;
  world.create("t");
  const auto outcome = [&](const KeyValues& settings) {
    TestProducer producer(world, settings);
    producer.warm_up();
    world.drop(ProduceRequest::api, Direction::response);
    producer.send("A");
    producer.flush();
    return producer.told + ", " + world.read("t");
  };
  SUBCASE("makes a duplicate") {
    CHECK(outcome({{"enable.idempotence", "false"}}) == "A@2, w A A");
  }
  SUBCASE("but not with idempotence") { CHECK(outcome({}) == "A@1, w A"); }
  SUBCASE("and without retries, a failure that is stored") {
    CHECK(outcome({{"retries", "0"}}) == "A:NETWORK_EXCEPTION, w A");
  }
}

TEST_CASE("retries back off from 100 ms to 1 s, and are counted") {
  World world;
  world.create("t");
  TestProducer producer(world, {{"retries", "6"}});
  producer.warm_up();
  world.reject_produce(ErrorCode::not_enough_replicas, 100);
  const Time before = world.now();
  producer.send("A");
  producer.flush();
  CHECK(producer.told == "A:NOT_ENOUGH_REPLICAS");
  CHECK(world.requests("p", ProduceRequest::api) == 1 + 7);
  CHECK(world.now() - before > 3500ms * 4 / 5);  // 100, 200, 400, 800, 1000 and 1000, give or take.
  CHECK(world.now() - before < 3500ms * 6 / 5);
}

TEST_CASE("a silent broker is given up after request.timeout.ms, and asked again") {
  World world;
  world.create("t");
  TestProducer producer(world, {{"request.timeout.ms", "2000"}});
  producer.warm_up();
  world.hold(ProduceRequest::api, Direction::response);
  producer.send("A");
  world.pass(1990ms);
  CHECK(producer.told.empty());
  world.pass(500ms);
  CHECK(producer.told == "A@1");
}

TEST_CASE("delivery.timeout.ms fails a record, and the next starts a new epoch") {
  World world;
  world.create("t");
  TestProducer producer(world, {{"request.timeout.ms", "1000"}, {"delivery.timeout.ms", "3000"}});
  producer.warm_up();
  world.reject_produce(ErrorCode::not_enough_replicas, 1);
  producer.send("A");
  world.pass(50ms);
  world.stage->faults().isolate("p");
  world.pass(2940ms);
  CHECK(producer.told.empty());
  world.pass(20ms);
  world.stage->faults().heal();
  producer.send("B");
  producer.flush();
  CHECK(producer.told == "A:REQUEST_TIMED_OUT B@1");
  CHECK(producer.core->identity().epoch.value == 1);
}

TEST_CASE("no more requests are in flight than allowed") {
  World world;
  world.create("t");
  TestProducer producer(world,
                        {{"batch.size", "0"}, {"max.in.flight.requests.per.connection", "3"}});
  producer.warm_up();
  world.stage->faults().delay("1", "p", 1s);
  producer.send("A B C D E");
  world.pass(500ms);
  CHECK(world.seen<BatchSent>().size() == 1 + 3);
  producer.flush();
  CHECK(producer.told == "A@1 B@2 C@3 D@4 E@5");
}

TEST_CASE("the first of two batches is refused") {
  World world;
  world.create("t");
  const auto stored = [&](KeyValues settings) {
    settings.emplace("batch.size", "0");
    TestProducer producer(world, settings);
    producer.warm_up();
    world.reject_produce(ErrorCode::not_enough_replicas);
    producer.send("A B");
    producer.flush();
    return world.read("t");
  };
  SUBCASE("the second overtakes it") {
    CHECK(stored({{"enable.idempotence", "false"}}) == "w B A");
  }
  SUBCASE("not with idempotence") { CHECK(stored({}) == "w A B"); }
  SUBCASE("nor with one in flight") {
    CHECK(stored({{"enable.idempotence", "false"},
                  {"max.in.flight.requests.per.connection", "1"}}) == "w A B");
  }
}

TEST_CASE("a batch that is given up does not block those behind it") {
  World world;
  world.create("t");
  TestProducer producer(world, {{"batch.size", "0"}});
  producer.warm_up();
  world.reject_produce(ErrorCode::invalid_record);
  producer.send("A B C");
  producer.flush();
  CHECK(producer.told == "A:INVALID_RECORD B@1 C@2");
  CHECK(world.read("t") == "w B C");
}

TEST_CASE("an idempotent producer stores each record once and in order, whatever breaks") {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    CAPTURE(seed);
    World world(seed);
    world.create("t");
    TestProducer producer(world, {{"batch.size", "100"}, {"linger.ms", "0"}});
    producer.warm_up();
    Random random(seed);
    std::string expected = "w";
    std::map<int, std::int64_t> offsets;
    for (int i = 0; i < 60; ++i) {
      if (random.below(8) == 0) {
        world.drop(ProduceRequest::api, i % 2 == 0 ? Direction::request : Direction::response);
      }
      if (random.below(12) == 0) world.reject_produce(ErrorCode::not_leader_or_follower);
      if (i == 30) world.stage->crash("1");
      producer.core->send({.topic = "t", .value = std::to_string(i)},
                          [&, i](const Delivery& sent) { offsets[i] = sent.offset; });
      expected += " " + std::to_string(i);
      world.pass(random.between(0ms, 80ms));
    }
    producer.flush();
    CHECK(world.read("t") == expected);
    for (int i = 0; i < 60; ++i) CHECK(offsets[i] == i + 1);
  }
}

}  // namespace minikafka::client_tests
