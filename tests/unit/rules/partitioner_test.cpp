#include "client/producer/partitioner.h"

#include <doctest/doctest.h>

#include <set>

namespace minikafka {

TEST_CASE("a key's partition comes from the hash that Java's producer uses") {
  // The hashes that Kafka's Utils.murmur2 gives.
  CHECK(static_cast<std::int32_t>(murmur2("21")) == -973932308);
  CHECK(static_cast<std::int32_t>(murmur2("foobar")) == -790332482);
  CHECK(static_cast<std::int32_t>(murmur2("abc")) == 479470107);
  CHECK(partition_for_key("abc", 5) == 479470107 % 5);
  // Java clears the sign bit, which is not the same as taking the absolute value.
  CHECK(partition_for_key("21", 7) == (-973932308 & INT32_MAX) % 7);
}

TEST_CASE("records without a key move on after batch.size bytes, or twice that to fill a batch") {
  StickyPartitioner sticky;
  sticky.count(99);
  CHECK(!sticky.should_move(100, false));
  sticky.count(1);
  CHECK(sticky.should_move(100, false));
  CHECK(!sticky.should_move(100, true));
  sticky.count(100);
  CHECK(sticky.should_move(100, true));
}

TEST_CASE("records without a key avoid a partition without a leader, unless none has one") {
  const auto chosen_from = [](const std::vector<StickyPartitioner::Candidate>& candidates) {
    Random random(1);
    StickyPartitioner sticky;
    std::set<std::int32_t> chosen;
    for (int i = 0; i < 100; ++i) {
      sticky.move(candidates, random);
      chosen.insert(*sticky.partition());
    }
    return chosen;
  };
  CHECK(chosen_from({{true}, {false}, {true}}) == std::set{0, 2});
  CHECK(chosen_from({{false}, {false}}) == std::set{0, 1});
}

}  // namespace minikafka
