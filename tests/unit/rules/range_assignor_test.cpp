#include "common/assignors/range_assignor.h"

#include <doctest/doctest.h>

namespace minikafka {

TEST_CASE("each partition goes to one subscriber of its topic, and the first get the extra ones") {
  const auto assigned = assign_ranges({{"a", {"t"}}, {"b", {"t", "u"}}, {"c", {"missing"}}},
                                      {{"t", 3}, {"u", 1}, {"unread", 2}});
  CHECK(assigned.at("a") == std::vector<TopicPartition>{{"t", 0}, {"t", 1}});
  CHECK(assigned.at("b") == std::vector<TopicPartition>{{"t", 2}, {"u", 0}});
  CHECK(assigned.at("c").empty());
}

TEST_CASE("the range assignor gives the first members the extra partitions of each topic") {
  const Assignments assigned = assign_ranges(
      {{"a", {"t", "u"}}, {"b", {"t", "u"}}, {"c", {"u"}}, {"d", {"none"}}}, {{"t", 3}, {"u", 2}});
  CHECK(assigned == Assignments{{"a", {{"t", 0}, {"t", 1}, {"u", 0}}},
                                {"b", {{"t", 2}, {"u", 1}}},
                                {"c", {}},
                                {"d", {}}});
}

TEST_CASE("static members get the first ranges, in order of their instance ids") {
  const Assignments assigned = assign_ranges({{"a", {"t"}}, {"b", {"t"}}, {"c", {"t"}}}, {{"t", 3}},
                                             {{"b", "y"}, {"c", "x"}});
  CHECK(assigned == Assignments{{"c", {{"t", 0}}}, {"b", {{"t", 1}}}, {"a", {{"t", 2}}}});
}

}  // namespace minikafka
