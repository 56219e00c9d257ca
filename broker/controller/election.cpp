// The rule that election.h explains.
#include "broker/controller/election.h"

namespace minikafka {

Decision<Election> elect(const PartitionState& partition, const BrokerIds& active,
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

PartitionState with_leader(PartitionState partition, Election election) {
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
