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
[[nodiscard]] inline Decision<Election> elect(const PartitionState& partition,
                                              const BrokerIds& active,
                                              const ElectionPolicy& policy) {
  using enum ElectionReason;
  const auto first_active = [&](const BrokerIds& candidates) {
    for (const BrokerId replica : partition.replicas) {
      if (partition.has_lost_log(replica)) continue;
      if (contains(candidates, replica) && contains(active, replica)) return replica;
    }
    return BrokerId{};
  };

  const BrokerId in_sync = first_active(partition.isr);
  if (policy.prefer_first_replica && in_sync == partition.replicas.front()) {
    return Election{in_sync, preferred_replica};
  }
  if (contains(partition.isr, partition.leader) && contains(active, partition.leader)) {
    return Election{partition.leader, still_leader};
  }
  if (in_sync.known()) return Election{in_sync, first_in_isr};

  if (partition.isr.empty()) {
    const BrokerId eligible = first_active(partition.elr);
    if (eligible.known()) return Election{eligible, eligible_replica};

    // Every replica that was sure to be complete has crashed, and may have lost its disk's cache.
    // The last leader is the best guess, and is taken even when unclean elections are forbidden.
    if (partition.elr.empty() && contains(active, partition.last_known_leader)) {
      return Election{partition.last_known_leader, last_known_leader};
    }
  }

  // No replica is known to be complete, so the one with the longest log leads.
  if (partition.has_no_candidate() && policy.log_ends.size() == partition.replicas.size()) {
    const BrokerId longest = std::ranges::max(partition.replicas, {},
                                              [&](BrokerId id) { return policy.log_ends.at(id); });
    if (contains(active, longest)) return Election{longest, longest_log};
  }

  // The choice between availability and the committed records that this replica may lack.
  const BrokerId anyone = first_active(partition.replicas);
  if (policy.allow_unclean && anyone.known()) return Election{anyone, unclean};
  return Election{BrokerId{}, no_candidate};
}

// The state that follows from an election.
[[nodiscard]] inline PartitionState with_leader(PartitionState partition, Election election) {
  using enum ElectionReason;
  if (election.leader == partition.leader) return partition;
  partition.leader = election.leader;
  partition.leader_epoch = partition.leader_epoch + 1;
  if (election.reason == no_candidate) return partition;

  partition.last_known_leader = {};
  if (!contains(partition.isr, election.leader)) partition.isr = {election.leader};
  // After an unclean election the new leader's log defines the partition. No other is eligible.
  const bool clean = election.reason != last_known_leader && election.reason != unclean;
  partition.elr = clean ? without(partition.elr, election.leader) : BrokerIds{};
  return partition;
}

}  // namespace minikafka
