// election.h: who leads a partition next?
//
// There is no vote. The controller takes the first live replica, in the order of the assignment,
// that is known to hold everything committed. A record acknowledged under acks=1 may not be
// committed, so nothing here protects it. Logs are compared only when no other way is left.
//
// Invariant: a leader from the ISR or the ELR holds all below the high watermark.
// In Kafka:  PartitionChangeBuilder.electAnyLeader.
// Lessons:   leader-crash, lonely-leader, last-replica-standing.
#pragma once

#include "broker/base/cluster_metadata.h"
#include "broker/controller/controller_events.h"
#include "common/protocol/fetch.h"

namespace minikafka {

struct Election {
  BrokerId leader;
  ElectionReason reason = ElectionReason::no_candidate;
};

struct ElectionPolicy {
  bool allow_unclean = false;
  bool prefer_first_replica = false;      // Even over a leader that is doing well.
  std::map<BrokerId, EpochEnd> log_ends;  // As far as they are known. See lost_logs.h.
};

// `active` are the brokers that are neither fenced nor shutting down.
[[nodiscard]] Decision<Election> elect(const PartitionState& partition, const BrokerIds& active,
                                       const ElectionPolicy& policy);

// The state that follows from an election.
[[nodiscard]] PartitionState with_leader(PartitionState partition, Election election);

}  // namespace minikafka
