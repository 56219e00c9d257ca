// isr_change.h: may this leader change the ISR?
//
// A proposal names the state that it was based on. If anything has happened since, it is refused.
// This is what fences a replaced leader: it cannot drop its followers and commit alone.
//
// In Kafka: ReplicationControlManager.validateAlterPartitionData.
// Lesson:   zombie-leader.
#pragma once

#include "broker/base/cluster_metadata.h"
#include "common/events/event.h"
#include "common/protocol/controller.h"

namespace minikafka {

[[nodiscard]] Decision<ErrorCode> check_isr_change(const AlterPartitionRequest& request,
                                                   const ClusterMetadata& cluster);

}  // namespace minikafka
