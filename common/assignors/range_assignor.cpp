// The rule that range_assignor.h explains.
#include "common/assignors/range_assignor.h"

namespace minikafka {

Assignments assign_ranges(const Subscriptions& members, const PartitionCounts& topics,
                          const InstanceIds& instances) {
  const auto place = [&instances](const std::string& member) {
    return instances.contains(member) ? std::pair(0, instances.at(member)) : std::pair(1, member);
  };
  Assignments assignments;
  for (const auto& [member, wanted] : members) assignments[member];
  for (const auto& [topic, count] : topics) {
    std::vector<std::string> readers;
    for (const auto& [member, wanted] : members) {
      if (contains(wanted, topic)) readers.push_back(member);
    }
    std::ranges::sort(readers, {}, place);
    std::int32_t next = 0;
    for (std::size_t rank = 0; rank < readers.size(); ++rank) {
      const std::size_t length = count / readers.size() + (rank < count % readers.size() ? 1 : 0);
      for (std::size_t i = 0; i < length; ++i) {
        assignments[readers[rank]].push_back({topic, next++});
      }
    }
  }
  return assignments;
}

}  // namespace minikafka
