// election.h: who leads a partition next?
//
// There is no vote. The controller takes the first live replica, in the order of the assignment,
// that is known to hold everything committed. A record acknowledged under acks=1 may not be
// committed, so nothing here protects it. leader_change.h has the rare cases.
//
// Invariant: a leader from the ISR or the ELR holds all below the high watermark.
// In Kafka:  PartitionChangeBuilder.electAnyLeader.
// Lessons:   leader-crash, lonely-leader, last-replica-standing.
#pragma once

#include "common/events/event.h"

namespace minikafka {

struct Candidates {
  BrokerIds alive;  // The replicas that could lead now, in the order of the assignment.
  BrokerIds isr;    // The in-sync replicas.
  BrokerIds elr;    // The eligible leader replicas: out of the ISR, yet sure to be complete.
  bool allow_unclean = false;  // unclean.leader.election.enable
};

// The controller asks this when a partition has no working leader. None leaves it without one.
[[nodiscard]] Decision<BrokerId> elect(const Candidates& candidates);

}  // namespace minikafka
