// consumer_group_records.h: what __consumer_offsets holds of a group under KIP-848.
//
// A classic group is one record. This kind is many, so that a heartbeat writes only what it has
// changed: two for the group, and three for each member. The layouts are Kafka's.
//
// In Kafka: ConsumerGroupMetadataKey and Value, and the four pairs that follow them.
#pragma once

#include <map>

#include "common/protocol/consumer_groups.h"

namespace minikafka {

// What a member owns, as far as the coordinator knows. reconciliation.h says how it changes.
struct MemberAssignment {
  enum class State : std::int8_t {
    stable = 0,
    unrevoked = 1,   // It has yet to give up some partitions.
    unreleased = 2,  // It waits for others to do so.
  };
  using Partitions = std::map<PartitionId, GroupEpoch>;  // With the epoch at which it got each.

  GroupEpoch epoch{0};
  GroupEpoch previous_epoch;
  State state = State::stable;
  Partitions assigned;
  Partitions revoking;

  bool operator==(const MemberAssignment&) const = default;
};

[[nodiscard]] PartitionIds ids_in(const MemberAssignment::Partitions& partitions);

struct StoredConsumerGroup {
  struct Subscription {
    NullableString instance_id;
    std::string client_id;
    std::vector<std::string> topics;  // Sorted.
    std::int32_t rebalance_timeout_ms = -1;
    NullableString assignor;

    bool operator==(const Subscription&) const = default;
  };
  struct Member : Subscription {
    PartitionIds target;
    MemberAssignment current;

    bool operator==(const Member&) const = default;
  };

  GroupEpoch epoch{1};           // Rises whenever the partitions must be shared out again.
  std::int64_t topics_hash = 0;  // Of the ids and sizes of the topics that its members read.
  GroupEpoch target_epoch{1};    // The epoch for which the targets were computed.
  Timestamp target_time = 0;     // When that was.
  std::map<std::string, Member> members;
};

struct ConsumerGroupRecord {
  // The numbers are the types of Kafka's keys.
  enum class Part : Version {
    epoch = 3,
    subscription = 5,
    target_epoch = 6,
    target = 7,
    current = 8,
  };
  std::string group_id;
  Part part = Part::epoch;
  std::string member_id;       // Empty for the two parts that are the whole group's.
  std::optional<Bytes> value;  // As it is stored.

  [[nodiscard]] Bytes key() const;
  // Nothing for another kind of record, or one that is malformed.
  [[nodiscard]] static std::optional<ConsumerGroupRecord> read(BytesView key,
                                                               std::optional<BytesView> value);
  // Makes the change that it stands for. Returns false if its value is malformed.
  bool replay(std::optional<StoredConsumerGroup>& group) const;
  [[nodiscard]] std::string in_words() const;

  bool operator==(const ConsumerGroupRecord&) const = default;
};

// The records that turn one state of a group into another. Null is a group that does not exist.
[[nodiscard]] std::vector<ConsumerGroupRecord> records_between(const std::string& group_id,
                                                               const StoredConsumerGroup* before,
                                                               const StoredConsumerGroup* after);

}  // namespace minikafka
