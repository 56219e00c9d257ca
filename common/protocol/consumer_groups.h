// Being a member of a group, by the consumer protocol of KIP-848. One request does everything.
//
//   epoch 0: join  ->  epoch N: here is what I own; what may I own?  ->  epoch -1: leave
//
// The coordinator assigns the partitions. Each member has an epoch of its own, which it names in
// heartbeats and commits. Topics are named by id, so one that is made again is another topic.
#pragma once

#include <set>

#include "common/protocol/coordination.h"
#include "common/protocol/partition_lists.h"

namespace minikafka {

using GroupEpoch = Generation;  // Commits carry either in the same field.
constexpr GroupEpoch joining_epoch{0};
constexpr GroupEpoch leaving_epoch{-1};
constexpr GroupEpoch away_epoch{-2};  // A static member stops, and means to come back.

struct PartitionId {
  Uuid topic{};
  std::int32_t index = 0;

  auto operator<=>(const PartitionId&) const = default;
};
using PartitionIds = std::set<PartitionId>;

struct PartitionsOfTopicId {
  Uuid topic_id{};
  std::vector<std::int32_t> partitions;

  static void fields(auto& self, auto& field) {
    field("topic_id", self.topic_id);
    field("partitions", self.partitions);
  }
};
using PartitionIdList = std::vector<PartitionsOfTopicId>;

[[nodiscard]] inline PartitionIdList by_topic_id(const PartitionIds& partitions) {
  PartitionIdList topics;
  for (const auto& [topic, index] : partitions) {
    if (topics.empty() || topics.back().topic_id != topic) topics.push_back({topic});
    topics.back().partitions.push_back(index);
  }
  return topics;
}

[[nodiscard]] inline PartitionIds ids_in(const PartitionIdList& topics) {
  PartitionIds ids;
  for (const auto& [topic, indexes] : topics) {
    for (const std::int32_t index : indexes) ids.insert({topic, index});
  }
  return ids;
}

struct ConsumerGroupHeartbeatResponse {
  struct Assignment {
    PartitionIdList topics;

    static void fields(auto& self, auto& field) { field("topics", self.topics); }
  };
  ErrorCode error = ErrorCode::none;
  NullableString message;
  NullableString member_id;
  GroupEpoch member_epoch{0};
  std::int32_t heartbeat_interval_ms = 0;
  std::optional<Assignment> assignment;  // All that the member may own now. Null if unchanged.

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("error", self.error);
    field("message", self.message);
    field("member_id", self.member_id);
    field("member_epoch", self.member_epoch);
    field("heartbeat_interval_ms", self.heartbeat_interval_ms);
    field("assignment", self.assignment);
  }
};

// A null or a -1 after the epoch says "as before". A member that joins must leave nothing out.
struct ConsumerGroupHeartbeatRequest {
  static constexpr Api api{
      .key = 68, .name = "consumer-group-heartbeat", .versions = {0, 1}, .first_flexible = 0};
  using Response = ConsumerGroupHeartbeatResponse;

  std::string group_id;
  std::string member_id;  // From version 1 the member makes it up, so a retry adds no second one.
  GroupEpoch member_epoch{0};
  NullableString instance_id;
  std::int32_t rebalance_timeout_ms = -1;  // How long it may take to give up a partition.
  std::optional<std::vector<std::string>> topics;
  NullableString assignor;
  std::optional<PartitionIdList> owned;
  NullableString regex;

  static void fields(auto& self, auto& field) {
    field("group_id", self.group_id);
    field("member_id", self.member_id);
    field("member_epoch", self.member_epoch);
    field("instance_id", self.instance_id);
    field.unused("rack_id", NullableString{});
    field("rebalance_timeout_ms", self.rebalance_timeout_ms);
    field("subscribed_topic_names", self.topics);
    field("subscribed_topic_regex", self.regex, since(1));
    field("server_assignor", self.assignor);
    field("owned", self.owned);
  }
};

struct ConsumerGroupDescribeResponse {
  struct Topic {
    Uuid id{};
    std::string name;
    std::vector<std::int32_t> partitions;

    static void fields(auto& self, auto& field) {
      field("topic_id", self.id);
      field("name", self.name);
      field("partitions", self.partitions);
    }
  };
  struct Assignment {
    std::vector<Topic> topics;

    static void fields(auto& self, auto& field) { field("topics", self.topics); }
  };
  struct Member {
    std::string member_id;
    NullableString instance_id;
    GroupEpoch epoch;
    std::string client_id;
    std::string client_host;
    std::vector<std::string> topics;
    Assignment assignment;
    Assignment target;

    static void fields(auto& self, auto& field) {
      field("member_id", self.member_id);
      field("instance_id", self.instance_id);
      field.unused("rack_id", NullableString{});
      field("member_epoch", self.epoch);
      field("client_id", self.client_id);
      field("client_host", self.client_host);
      field("subscribed_topic_names", self.topics);
      field.unused("subscribed_topic_regex", NullableString{""});
      field("assignment", self.assignment);
      field("target_assignment", self.target);
      field.unused("member_type", std::int8_t{1}, since(1));  // 0 is a classic member.
    }
  };
  struct Group {
    ErrorCode error = ErrorCode::none;
    NullableString message;
    std::string group_id;
    std::string state;
    GroupEpoch epoch{0};
    GroupEpoch target_epoch{0};
    std::string assignor;
    std::vector<Member> members;
    std::int32_t authorized_operations = INT32_MIN;

    static void fields(auto& self, auto& field) {
      field("error", self.error);
      field("message", self.message);
      field("group_id", self.group_id);
      field("state", self.state);
      field("group_epoch", self.epoch);
      field("assignment_epoch", self.target_epoch);
      field("assignor", self.assignor);
      field("members", self.members);
      field("authorized_operations", self.authorized_operations);
    }
  };
  std::vector<Group> groups;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("groups", self.groups);
  }
};

// Like DescribeGroups, which knows only classic groups. It adds each member's epoch and target.
struct ConsumerGroupDescribeRequest {
  static constexpr Api api{
      .key = 69, .name = "consumer-group-describe", .versions = {0, 1}, .first_flexible = 0};
  using Response = ConsumerGroupDescribeResponse;

  std::vector<std::string> groups;
  bool include_authorized_operations = false;

  static void fields(auto& self, auto& field) {
    field("groups", self.groups);
    field("include_authorized_operations", self.include_authorized_operations);
  }
};

}  // namespace minikafka
