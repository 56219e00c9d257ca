// A follower is a client of its leader too.
#include "broker/partition/partition_events.h"
#include "tests/unit/client/world.h"

namespace minikafka::client_tests {

TEST_CASE("a follower that is far behind copies a little of each partition in turn") {
  World world;
  world.create("t", 36);
  TestProducer producer(world, {{"acks", "1"}});
  world.stage->faults().cut("1", "2");
  world.stage->faults().cut("1", "3");
  const std::string large(900'000, 'x');  // One answer has room for eleven, of twelve partitions.
  for (int index = 0; index < 36; index += 3) producer.send(large + " " + large, "t", index);
  producer.flush();

  world.stage->faults().heal();
  world.stage->faults().cut("1", "3");
  world.pass(5s);
  std::vector<int> order;
  for (const auto& copied : world.seen<Replicated>()) order.push_back(copied.partition.index);
  REQUIRE(order.size() == 24);
  CHECK(std::set(order.begin(), order.begin() + 12).size() == 12);
}

}  // namespace minikafka::client_tests
