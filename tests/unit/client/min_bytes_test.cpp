#include "tests/unit/client/world.h"

namespace minikafka::client_tests {
namespace {

// In simulated time, with a fetch that may wait for 20 seconds.
Duration time_to_read(World& world, std::size_t letters, const std::string& min_bytes,
                      const std::string& max_bytes) {
  TestConsumer consumer(world, {{"fetch.min.bytes", min_bytes},
                                {"max.partition.fetch.bytes", max_bytes},
                                {"fetch.max.wait.ms", "20000"}});
  const Time start = world.now();
  consumer.core->assign({{"t", 0}});
  world.until([&] { return consumer.read.size() >= letters; });
  return world.now() - start;
}

TEST_CASE("fetch.min.bytes counts what there is to read, and not what fits in the answer") {
  World world;
  world.create("t");
  for (int i = 0; i < 5; ++i) world.write("t", std::string(600, 'x'));
  CHECK(time_to_read(world, 4 * 600, "1000", "1000") < 1s);
  CHECK(time_to_read(world, 5 * 600, "1000", "1000") >=
        20s);  // The last batch alone is too little.
}

TEST_CASE("a fetch does not wait at the end of a segment") {
  World world;
  world.create("t", 1, {{"segment.ms", "1000"}});
  for (const std::string value : {"A", "B"}) {
    world.write("t", value);
    world.pass(2s);
  }
  CHECK(time_to_read(world, 1, "1000", "100000") < 1s);
}

}  // namespace
}  // namespace minikafka::client_tests
