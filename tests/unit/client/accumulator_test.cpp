// What a producer does with records before any fault: batches, partitions, memory, flush and close.
#include "tests/unit/client/world.h"

namespace minikafka::client_tests {

TEST_CASE("records that linger together travel in one request") {
  World world;
  world.create("t");
  TestProducer producer(world, {{"linger.ms", "1000"}});
  producer.warm_up();
  producer.send("A B C");
  world.pass(990ms);
  CHECK(world.requests("p", ProduceRequest::api) == 1);

  SUBCASE("when linger.ms is up") { world.pass(50ms); }
  SUBCASE("or at once on a flush") {
    const Time before = world.now();
    producer.flush();
    CHECK(world.now() - before < 9ms);
  }
  SUBCASE("or on a close") { producer.close(); }
  CHECK(producer.told == "A@1 B@2 C@3");
  CHECK(producer.deliveries[0].topic == "t");
  CHECK(producer.deliveries[0].partition == 0);
  CHECK(world.requests("p", ProduceRequest::api) == 2);
}

TEST_CASE("a full batch does not linger, and the one after it does") {
  World world;
  world.create("t");
  TestProducer producer(world, {{"linger.ms", "1000"}, {"batch.size", "80"}});
  producer.warm_up();
  producer.send("A B C");  // 61 bytes of header, and 8 for each record.
  world.pass(100ms);
  CHECK(producer.told == "A@1 B@2");
}

TEST_CASE("a producer that dies takes its accumulator with it") {
  World world;
  world.create("t");
  TestProducer producer(world, {{"linger.ms", "1000"}});
  producer.warm_up();
  producer.send("A");
  producer.core.reset();
  CHECK(world.read("t") == "w");
  CHECK(producer.told.empty());
}

TEST_CASE("a record after close is refused") {
  World world;
  world.create("t");
  TestProducer producer(world);
  producer.close();
  producer.send("A");
  producer.close();
  CHECK(producer.told == "A:OPERATION_NOT_ATTEMPTED");
}

TEST_CASE("when buffer.memory is used up, a record waits") {
  World world;
  world.create("t");
  TestProducer producer(world,
                        {{"buffer.memory", "100"}, {"batch.size", "0"}, {"max.block.ms", "2000"}});
  producer.warm_up();
  world.hold(ProduceRequest::api, Direction::response);
  producer.send("A B");
  world.pass(1900ms);
  CHECK(producer.told.empty());

  SUBCASE("until there is room") {
    world.stage->faults().release({});
    producer.flush();
    CHECK(producer.told == "A@1 B@2");
  }
  SUBCASE("or for max.block.ms") {
    world.pass(200ms);
    CHECK(producer.told == "B:REQUEST_TIMED_OUT");
  }
}

TEST_CASE("a record that cannot be placed fails alone, and says why") {
  World world(1, {{"auto.create.topics.enable", "false"}});
  world.create("t");
  TestProducer producer(world, {{"max.block.ms", "500"}, {"max.request.size", "1000"}});
  producer.send(std::string(1000, 'A'));
  producer.send("B", "missing");
  producer.flush();
  producer.send("C", "no/slashes");
  producer.send("D", "t", 7);
  producer.flush();
  producer.send("E");
  producer.flush();
  CHECK(
      producer.told ==
      "A:MESSAGE_TOO_LARGE B:REQUEST_TIMED_OUT C:INVALID_TOPIC_EXCEPTION D:REQUEST_TIMED_OUT E@0");
  CHECK(producer.deliveries[1].partition == -1);
}

TEST_CASE("a key goes where Java's producer would put it") {
  World world;
  world.create("t", 5);
  TestProducer producer(world);
  producer.send({.topic = "t", .key = "abc", .value = "A"});
  producer.flush();
  CHECK(producer.deliveries[0].partition == 479470107 % 5);
}

TEST_CASE("records without a key stick to a partition for batch.size bytes, across sends") {
  World world;
  world.create("t", 3);
  TestProducer producer(world, {{"batch.size", "1000"}});
  for (int i = 0; i < 200; ++i) {
    producer.send(std::string(31, 'A'));  // 99 bytes, as a batch of its own.
    producer.flush();
  }
  std::set<std::int32_t> used;
  for (std::size_t i = 0; i < producer.deliveries.size(); ++i) {
    CHECK(producer.deliveries[i].partition == producer.deliveries[i - i % 11].partition);
    used.insert(producer.deliveries[i].partition);
  }
  CHECK(used.size() == 3);
}

TEST_CASE("a batch that the broker finds too large is split, and keeps its order") {
  World world;
  world.create("t", 1, {{"max.message.bytes", "80"}});
  TestProducer producer(world);
  producer.send("A B C D E");
  producer.flush();
  CHECK(producer.told == "A@0 B@1 C@2 D@3 E@4");
}

TEST_CASE("a callback may send, and may destroy its producer") {
  World world;
  world.create("t");
  TestProducer producer(world);
  producer.core->send({.topic = "t", .value = "A"}, [&](const Delivery&) {
    producer.core->send({.topic = "t", .value = "B"},
                        [&](const Delivery&) { producer.core.reset(); });
    producer.send("C");
  });
  world.until([&] { return producer.core == nullptr; });
  CHECK(producer.told.empty());
  CHECK(world.read("t") == "A B C");
}

}  // namespace minikafka::client_tests
