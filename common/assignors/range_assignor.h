// range_assignor.h: which member of a group reads which partitions?
//
// Topic by topic, members in order of their ids each get a range of partitions, so that partition N
// of two topics of equal size goes to the same consumer. Static members come first, in order of
// their instance ids, so that a restart does not change their ranges.
//
// Under the classic protocol one of the members runs this, and under KIP-848 the coordinator.
//
//   5 partitions, members a and b:    a: 0 1 2    b: 3 4
//
// Invariant: each partition of a subscribed topic goes to exactly one of its subscribers.
// In Kafka:  RangeAssignor.
#pragma once

#include "common/assignors/assignor.h"

namespace minikafka {

[[nodiscard]] Assignments assign_ranges(const Subscriptions& members, const PartitionCounts& topics,
                                        const InstanceIds& instances = {});

}  // namespace minikafka
