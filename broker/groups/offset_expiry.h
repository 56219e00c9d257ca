// offset_expiry.h: when is a committed offset forgotten?
//
// A group that comes back after that starts from auto.offset.reset, and skips or repeats records.
//
// In Kafka: ClassicGroup.offsetExpirationCondition (KIP-211).
// Lesson:   offset-reset.
#pragma once

#include "broker/groups/group.h"
#include "common/protocol/groups.h"

namespace minikafka {

// True if it cannot be told.
[[nodiscard]] bool may_be_subscribed(const Group& group, const std::string& topic);

// `changed` is when the group last became stable or empty, or -1 if it never had members.
[[nodiscard]] bool has_expired(const StoredOffset& offset, const std::string& topic,
                               const Group& group, Timestamp changed, std::int64_t retention_ms,
                               Timestamp now);

}  // namespace minikafka
