// eligible_replicas.h: who is still safe to elect after leaving the ISR?
//
// While the ISR is below min.insync.replicas, the high watermark is frozen. So a replica whose
// leaving takes the ISR below that minimum holds everything committed, and will for as long as the
// ISR stays there. It is remembered as an eligible leader replica (ELR). Without this, the last
// member of the ISR is the only candidate, even if it comes back with an empty disk.
//
// In Kafka: PartitionChangeBuilder.maybePopulateTargetElr (KIP-966).
// Lesson:   last-replica-standing.
#pragma once

#include "broker/base/cluster_metadata.h"
#include "common/events/event.h"

namespace minikafka {

[[nodiscard]] inline Decision<PartitionState> with_isr(PartitionState partition,
                                                       const BrokerIds& isr, std::size_t min_isr,
                                                       bool elr_enabled) {
  if (!elr_enabled) {
    // The last member stays listed while it is dead, so that someone can be elected later.
    if (!isr.empty()) partition.isr = isr;
    return partition;
  }

  const BrokerIds old_isr = std::exchange(partition.isr, isr);
  if (isr.size() >= min_isr) {
    partition.elr.clear();  // The watermark may move again, and leave them behind.
    return partition;
  }
  partition.elr.insert(partition.elr.end(), old_isr.begin(), old_isr.end());
  std::erase_if(partition.elr, [&isr](BrokerId replica) { return contains(isr, replica); });
  if (isr.empty() && !old_isr.empty()) partition.last_known_leader = partition.leader;
  return partition;
}

}  // namespace minikafka
