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

[[nodiscard]] Decision<PartitionState> with_isr(PartitionState partition, const BrokerIds& isr,
                                                std::size_t min_isr, bool elr_enabled);

}  // namespace minikafka
