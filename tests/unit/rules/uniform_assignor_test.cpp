#include "common/assignors/uniform_assignor.h"

#include <doctest/doctest.h>
#include <utility>

#include "common/runtime/random.h"

namespace minikafka {

TEST_CASE("the uniform assignor takes only what a newcomer needs") {
  Subscriptions members{{"a", {"t"}}, {"b", {"t"}}};
  const Assignments two =
      assign_uniformly(members, {{"t", 4}}, {{"a", {{"t", 0}, {"t", 1}, {"t", 2}, {"t", 3}}}});
  CHECK(two == Assignments{{"a", {{"t", 0}, {"t", 1}}}, {"b", {{"t", 2}, {"t", 3}}}});
  members["c"] = {"t"};
  CHECK(assign_uniformly(members, {{"t", 4}}, two) ==
        Assignments{{"a", {{"t", 0}}}, {"b", {{"t", 2}, {"t", 3}}}, {"c", {{"t", 1}}}});
}

TEST_CASE("whoever comes and goes, uniform shares are whole, even and stable") {
  Random random(1);
  const PartitionCounts topics{{"t", 7}, {"u", 3}, {"v", 12}};
  Subscriptions members;
  Assignments last;
  for (int round = 0; round < 500; ++round) {
    const std::string who(1, static_cast<char>('a' + random.below(6)));
    members[who].clear();
    for (const char* topic : {"t", "u", "v", "missing"}) {
      if (random.below(3) > 0) members[who].emplace_back(topic);
    }
    if (random.below(3) == 0) members.erase(who);
    last = assign_uniformly(members, topics, last);

    std::map<TopicPartition, int> owners;
    std::map<TopicPartition, int> wanted;
    for (const auto& [member, share] : last) {
      for (const TopicPartition& partition : share) {
        ++owners[partition];
        REQUIRE(contains(members.at(member), partition.topic));
        for (const auto& [other, read] : members) {
          if (contains(read, partition.topic)) REQUIRE(last.at(other).size() + 2 > share.size());
        }
      }
      for (const auto& [topic, count] : topics) {
        if (!contains(members.at(member), topic)) continue;
        for (std::int32_t i = 0; std::cmp_less(i, count); ++i) wanted[{topic, i}] = 1;
      }
    }
    REQUIRE(owners == wanted);
    REQUIRE(assign_uniformly(members, topics, last) == last);
  }
}

}  // namespace minikafka
