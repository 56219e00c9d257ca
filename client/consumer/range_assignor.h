// range_assignor.h: which member of a group reads which partitions?
//
// The coordinator does not decide. It makes one member the leader, and that consumer assigns the
// partitions for all. Topic by topic, members in order of their ids each get a range of partitions,
// so that partition N of two topics of equal size goes to the same consumer. Static members come
// first, in order of their instance ids, so that a restart does not change their ranges.
//
//   5 partitions, members a and b:    a: 0 1 2    b: 3 4
//
// Invariant: each partition of a subscribed topic goes to exactly one of its subscribers.
// In Kafka:  RangeAssignor.
#pragma once

#include <map>

#include "common/base/types.h"

namespace minikafka {

using Subscriptions = std::map<std::string, std::vector<std::string>>;   // Topics, by member id.
using PartitionCounts = std::map<std::string, std::size_t>;              // By topic.
using Assignments = std::map<std::string, std::vector<TopicPartition>>;  // By member id.
using InstanceIds = std::map<std::string, std::string>;                  // By member id.

[[nodiscard]] Assignments assign_ranges(const Subscriptions& members, const PartitionCounts& topics,
                                        const InstanceIds& instances = {});

}  // namespace minikafka
