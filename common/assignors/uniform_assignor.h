// uniform_assignor.h: how are the partitions shared evenly, with the fewest moves?
//
// A partition that moves is not read for a while, and its new owner starts from the last commit.
// So each member keeps what it has, and gives up only what makes the shares uneven.
//
//   a: 0 1 2 3      b joins    a: 0 1    b: 2 3      c joins    a: 0    b: 2 3    c: 1
//
// Invariant: each partition of a subscribed topic goes to exactly one of its subscribers, and no
//            other subscriber has two partitions fewer than that one.
// In Kafka:  UniformAssignor, the default of KIP-848.
#pragma once

#include "common/assignors/assignor.h"

namespace minikafka {

[[nodiscard]] Assignments assign_uniformly(const Subscriptions& members,
                                           const PartitionCounts& topics, const Assignments& last);

}  // namespace minikafka
