#include "broker/controller/leader_change.h"

#include "broker/controller/election.h"
#include "common/base/lists.h"

namespace minikafka {

Decision<Election> choose_leader(const PartitionState& partition, const BrokerIds& active,
                                 const ElectionPolicy& policy) {
  using enum ElectionReason;
  const BrokerIds alive = filtered(partition.replicas, [&](BrokerId replica) {
    return contains(active, replica) && !partition.has_lost_log(replica);
  });

  const BrokerId first = partition.replicas.front();
  if (policy.prefer_first_replica && contains(partition.isr, first) && contains(alive, first)) {
    return Election{first, preferred_replica};
  }
  if (contains(partition.isr, partition.leader) && contains(active, partition.leader)) {
    return Election{partition.leader, still_leader};
  }

  // Every replica that was sure to be complete has crashed, and may have lost its disk's cache.
  // The last leader is the best guess, and is taken even when unclean elections are forbidden.
  const bool none_is_sure = partition.isr.empty() && partition.elr.empty();
  if (none_is_sure && contains(active, partition.last_known_leader)) {
    return Election{partition.last_known_leader, last_known_leader};
  }

  // No replica is known to be complete, so the one with the longest log leads.
  if (partition.has_no_candidate() && policy.log_ends.size() == partition.replicas.size()) {
    const BrokerId longest = std::ranges::max(partition.replicas, {},
                                              [&](BrokerId id) { return policy.log_ends.at(id); });
    if (contains(active, longest)) return Election{longest, longest_log};
  }

  const BrokerIds elr = partition.isr.empty() ? partition.elr : BrokerIds{};
  const auto [leader, where] = elect({alive, partition.isr, elr, policy.allow_unclean});
  const ElectionReason reason = !leader.known()                   ? no_candidate
                                : contains(partition.isr, leader) ? first_in_isr
                                : contains(elr, leader)           ? eligible_replica
                                                                  : unclean;
  return {Election{leader, reason}, where};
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
