// The rule that eligible_replicas.h explains.
#include "broker/controller/eligible_replicas.h"

namespace minikafka {

Decision<PartitionState> with_isr(PartitionState partition, const BrokerIds& isr,
                                  std::size_t min_isr, bool elr_enabled) {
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
