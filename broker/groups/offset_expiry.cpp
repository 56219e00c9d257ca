// The rule that offset_expiry.h explains.
#include "broker/groups/offset_expiry.h"

namespace minikafka {

bool may_be_subscribed(const Group& group, const std::string& topic) {
  const bool of_consumers = group.protocol_type() == consumer_protocol_type;
  return std::ranges::any_of(group.members(), [&](const ClassicMember& member) {
    const Blob* metadata = of_consumers ? member.metadata(group.protocol_name()) : nullptr;
    const auto topics = metadata != nullptr ? decode_subscription(*metadata) : std::nullopt;
    return !topics || contains(*topics, topic);
  });
}

bool has_expired(const StoredOffset& offset, const std::string& topic, const Group& group,
                 Timestamp changed, std::int64_t retention_ms, Timestamp now) {
  if (group.state() != GroupState::empty && group.state() != GroupState::stable) return false;
  // A member of a quiet topic may have nothing to commit for a long time.
  if (may_be_subscribed(group, topic)) return false;
  if (offset.expires >= 0) return now >= offset.expires;
  const bool is_empty = group.state() == GroupState::empty && changed >= 0;
  return now - (is_empty ? changed : offset.committed) >= retention_ms;
}

}  // namespace minikafka
