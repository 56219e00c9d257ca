// leader_change.h: all that surrounds an election (election.h).
//
// Most often no election is needed, since the leader is doing well. An operator may want the
// preferred replica back. And after crashes or lost disks, the controller may know of no replica
// that is complete. Only then are logs compared.
//
// In Kafka: PartitionChangeBuilder.
// Lessons:  rolling-restart, last-replica-standing, replace-a-broker.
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
[[nodiscard]] Decision<Election> choose_leader(const PartitionState& partition,
                                               const BrokerIds& active,
                                               const ElectionPolicy& policy);

// The state that follows from an election.
[[nodiscard]] PartitionState with_leader(PartitionState partition, Election election);

}  // namespace minikafka
