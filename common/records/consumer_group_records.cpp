#include "common/records/consumer_group_records.h"

#include "common/base/format.h"
#include "common/base/text.h"
#include "common/protocol/codec.h"

namespace minikafka {
namespace consumer_group_layouts {
namespace {

using Part = ConsumerGroupRecord::Part;

struct Key {
  Part part = Part::epoch;
  std::string group_id;
  std::string member_id;

  static void fields(auto& self, auto& field) {
    field("type", self.part);
    field("group_id", self.group_id);
    if (self.part != Part::epoch && self.part != Part::target_epoch) {
      field("member_id", self.member_id);
    }
  }
};
constexpr Format key_format{.flexible = false};

// The group's epoch with its topics' hash, or the targets' epoch with their time.
struct EpochValue {
  GroupEpoch epoch;
  std::optional<std::int64_t> detail;

  static void fields(auto& self, auto& field) { field("epoch", self.epoch); }
  static void tagged_fields(auto& self, auto& field) { field(0, "detail", self.detail); }
};

struct SubscriptionValue : StoredConsumerGroup::Subscription {
  static void fields(auto& self, auto& field) {
    field("instance_id", self.instance_id);
    field.unused("rack_id", NullableString{});
    field("client_id", self.client_id);
    field.unused("client_host", std::string{});
    field("subscribed_topic_names", self.topics);
    field.unused("subscribed_topic_regex", NullableString{""});
    field("rebalance_timeout_ms", self.rebalance_timeout_ms);
    field("server_assignor", self.assignor);
  }
};

struct TargetValue {
  PartitionIdList topics;

  static void fields(auto& self, auto& field) { field("topics", self.topics); }
};

struct OwnedTopic : PartitionsOfTopicId {
  std::optional<std::vector<GroupEpoch>> epochs;  // One for each partition, since Kafka 4.3.

  static void tagged_fields(auto& self, auto& field) { field(0, "assignment_epochs", self.epochs); }
};

struct CurrentValue {
  GroupEpoch epoch;
  GroupEpoch previous_epoch;
  MemberAssignment::State state{};
  std::vector<OwnedTopic> assigned;
  std::vector<OwnedTopic> revoking;

  static void fields(auto& self, auto& field) {
    field("member_epoch", self.epoch);
    field("previous_member_epoch", self.previous_epoch);
    field("state", self.state);
    field("assigned_partitions", self.assigned);
    field("partitions_pending_revocation", self.revoking);
  }
};

std::vector<OwnedTopic> to_topics(const MemberAssignment::Partitions& partitions) {
  std::vector<OwnedTopic> topics;
  for (const PartitionsOfTopicId& each : by_topic_id(ids_in(partitions))) {
    std::vector<GroupEpoch>& epochs = topics.emplace_back(OwnedTopic{each}).epochs.emplace();
    for (const std::int32_t index : each.partitions) {
      epochs.push_back(partitions.at({each.topic_id, index}));
    }
  }
  return topics;
}

MemberAssignment::Partitions from_topics(const std::vector<OwnedTopic>& topics,
                                         GroupEpoch member_epoch) {
  MemberAssignment::Partitions partitions;
  for (const OwnedTopic& topic : topics) {
    std::vector<GroupEpoch> epochs = topic.epochs.value_or(std::vector<GroupEpoch>());
    epochs.resize(topic.partitions.size(), member_epoch);
    for (std::size_t i = 0; i < epochs.size(); ++i) {
      partitions[{topic.topic_id, topic.partitions[i]}] = epochs[i];
    }
  }
  return partitions;
}

// A value starts with its version. There is only 0.
Bytes write_value(const auto& value) { return to_bytes(Version{0}) + to_bytes(value); }

template <class Value>
bool read_value(BytesView bytes, auto use) {
  const auto value =
      from_bytes<Version>(bytes) == 0 ? from_bytes<Value>(bytes.substr(2)) : std::optional<Value>();
  if (value) use(*value);
  return value.has_value();
}

// By member id and part.
using Values = std::map<std::pair<std::string, Part>, Bytes>;

// Leaves out the members that are the same in `other`, since most heartbeats change nothing.
Values values_of(const StoredConsumerGroup* group, const StoredConsumerGroup* other) {
  if (group == nullptr) return {};
  Values values{
      {{"", Part::epoch}, write_value(EpochValue{group->epoch, group->topics_hash})},
      {{"", Part::target_epoch}, write_value(EpochValue{group->target_epoch, group->target_time})}};
  for (const auto& [id, member] : group->members) {
    if (other != nullptr && other->members.contains(id) && other->members.at(id) == member) {
      continue;
    }
    const auto& [epoch, previous_epoch, state, assigned, revoking] = member.current;
    values[{id, Part::subscription}] = write_value(SubscriptionValue{member});
    values[{id, Part::target}] = write_value(TargetValue{by_topic_id(member.target)});
    values[{id, Part::current}] = write_value(
        CurrentValue{epoch, previous_epoch, state, to_topics(assigned), to_topics(revoking)});
  }
  return values;
}

}  // namespace
}  // namespace consumer_group_layouts

PartitionIds ids_in(const MemberAssignment::Partitions& partitions) {
  PartitionIds ids;
  for (const auto& [id, epoch] : partitions) ids.insert(id);
  return ids;
}

Bytes ConsumerGroupRecord::key() const {
  using namespace consumer_group_layouts;
  return to_bytes(Key{part, group_id, member_id}, key_format);
}

std::optional<ConsumerGroupRecord> ConsumerGroupRecord::read(BytesView key,
                                                             std::optional<BytesView> value) {
  using namespace consumer_group_layouts;
  using enum Part;
  const std::optional<Key> named = from_bytes<Key>(key, key_format);
  constexpr std::array parts{epoch, subscription, target_epoch, target, current};
  if (!named || !contains(parts, named->part)) return std::nullopt;
  ConsumerGroupRecord record{named->group_id, named->part, named->member_id};
  if (value) record.value = *value;
  std::optional<StoredConsumerGroup> trial;
  return record.replay(trial) ? std::optional(record) : std::nullopt;
}

bool ConsumerGroupRecord::replay(std::optional<StoredConsumerGroup>& group) const {
  using namespace consumer_group_layouts;
  if (!value) {  // The parts of a member, or of a group, are always deleted together.
    if (part == Part::epoch) group.reset();
    if (part == Part::subscription && group) group->members.erase(member_id);
    return true;
  }
  if (!group) group = StoredConsumerGroup();
  switch (part) {
    case Part::epoch:
      return read_value<EpochValue>(*value, [&](const EpochValue& stored) {
        group->epoch = stored.epoch;
        group->topics_hash = stored.detail.value_or(0);
      });
    case Part::target_epoch:
      return read_value<EpochValue>(*value, [&](const EpochValue& stored) {
        group->target_epoch = stored.epoch;
        group->target_time = stored.detail.value_or(0);
      });
    case Part::subscription:
      return read_value<SubscriptionValue>(*value, [&](const SubscriptionValue& stored) {
        static_cast<StoredConsumerGroup::Subscription&>(group->members[member_id]) = stored;
      });
    case Part::target:
      return read_value<TargetValue>(*value, [&](const TargetValue& stored) {
        group->members[member_id].target = ids_in(stored.topics);
      });
    case Part::current: break;
  }
  return read_value<CurrentValue>(*value, [&](const CurrentValue& stored) {
    group->members[member_id].current = {stored.epoch, stored.previous_epoch, stored.state,
                                         from_topics(stored.assigned, stored.epoch),
                                         from_topics(stored.revoking, stored.epoch)};
  });
}

std::string ConsumerGroupRecord::in_words() const {
  const std::string who = member_id.empty() ? group_id : group_id + " member " + member_id;
  if (!value) return who + " deleted";
  std::optional<StoredConsumerGroup> group;
  replay(group);
  const StoredConsumerGroup::Member& member = group->members[member_id];
  switch (part) {
    case Part::epoch: return fmt::format("{} epoch {}", who, group->epoch);
    case Part::target_epoch: return fmt::format("{} target epoch {}", who, group->target_epoch);
    case Part::subscription: return who + " subscribes to " + join(member.topics, ",");
    case Part::target: return who + " target " + count_of(std::ssize(member.target), "partition");
    case Part::current: break;
  }
  return fmt::format("{} epoch {}, {}, {} to revoke", who, member.current.epoch,
                     count_of(std::ssize(member.current.assigned), "partition"),
                     member.current.revoking.size());
}

std::vector<ConsumerGroupRecord> records_between(const std::string& group_id,
                                                 const StoredConsumerGroup* before,
                                                 const StoredConsumerGroup* after) {
  using namespace consumer_group_layouts;
  Values old_values = values_of(before, after);
  std::vector<ConsumerGroupRecord> records;
  for (const auto& [key, value] : values_of(after, before)) {
    const auto old = old_values.extract(key);
    if (!old || old.mapped() != value) records.push_back({group_id, key.second, key.first, value});
  }
  for (const auto& [key, value] : old_values) records.push_back({group_id, key.second, key.first});
  return records;
}

}  // namespace minikafka
