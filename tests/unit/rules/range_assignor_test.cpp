#include "client/consumer/range_assignor.h"

#include <doctest/doctest.h>

namespace minikafka {

TEST_CASE("each partition goes to one subscriber of its topic, and the first get the extra ones") {
  const auto assigned = assign_ranges({{"a", {"t"}}, {"b", {"t", "u"}}, {"c", {"missing"}}},
                                      {{"t", 3}, {"u", 1}, {"unread", 2}});
  CHECK(assigned.at("a") == std::vector<TopicPartition>{{"t", 0}, {"t", 1}});
  CHECK(assigned.at("b") == std::vector<TopicPartition>{{"t", 2}, {"u", 0}});
  CHECK(assigned.at("c").empty());
}

}  // namespace minikafka
