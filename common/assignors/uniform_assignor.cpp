// The rule that uniform_assignor.h explains.
#include "common/assignors/uniform_assignor.h"

#include <set>

namespace minikafka {
namespace {

using Share = std::vector<TopicPartition>;
using SharesByTopic = std::map<std::string, std::vector<Share*>>;  // Those of its subscribers.

Share& smallest_of(const std::vector<Share*>& shares) {
  return **std::ranges::min_element(shares, {}, [](const Share* share) { return share->size(); });
}

// Takes from the largest share that can give, so that no partition has to move twice.
bool move_one_partition(Assignments& assignments, const SharesByTopic& subscribers) {
  std::vector<Share*> givers;
  for (auto& [member, share] : assignments) givers.push_back(&share);
  std::ranges::stable_sort(givers, std::greater(), [](const Share* each) { return each->size(); });
  for (Share* giver : givers) {
    for (std::ptrdiff_t i = std::ssize(*giver) - 1; i >= 0; --i) {
      Share& taker = smallest_of(subscribers.at((*giver)[i].topic));
      if (taker.size() + 2 > giver->size()) continue;
      taker.push_back((*giver)[i]);
      giver->erase(giver->begin() + i);
      return true;
    }
  }
  return false;
}

}  // namespace

Assignments assign_uniformly(const Subscriptions& members, const PartitionCounts& topics,
                             const Assignments& last) {
  Assignments assignments;
  SharesByTopic subscribers;
  std::set<TopicPartition> unowned;
  for (const auto& [member, wanted] : members) {
    Share& share = assignments[member];
    for (const std::string& topic : wanted) subscribers[topic].push_back(&share);
  }
  for (const auto& [topic, count] : topics) {
    for (std::size_t i = 0; i < count && subscribers.contains(topic); ++i) {
      unowned.insert({topic, static_cast<std::int32_t>(i)});
    }
  }

  for (const auto& [member, share] : last) {
    for (const TopicPartition& partition : share) {
      const bool wanted = members.contains(member) && contains(members.at(member), partition.topic);
      if (wanted && unowned.erase(partition) > 0) assignments[member].push_back(partition);
    }
  }
  for (const TopicPartition& partition : unowned) {
    smallest_of(subscribers.at(partition.topic)).push_back(partition);
  }
  while (move_one_partition(assignments, subscribers)) {
  }
  for (auto& [member, share] : assignments) std::ranges::sort(share);
  return assignments;
}

}  // namespace minikafka
