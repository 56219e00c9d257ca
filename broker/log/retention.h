// retention.h: when may the oldest segment be deleted?
//
// Retention does not ask whether anyone has read the records. It only spares those that are not yet
// committed, which a follower may still need.
//
// In Kafka: UnifiedLog.deleteOldSegments.
// Lesson:   retention.
#pragma once

#include "broker/log/log.h"
#include "broker/log/log_events.h"

namespace minikafka {

[[nodiscard]] Decision<std::optional<RetentionReason>> check_retention(const Log& log,
                                                                       Offset high_watermark,
                                                                       const TopicConfig& config,
                                                                       Timestamp now);

}  // namespace minikafka
