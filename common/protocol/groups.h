// Being a member of a group, by Kafka's classic protocol.
//
//   FindCoordinator -> JoinGroup -> SyncGroup -> Heartbeat, Heartbeat, ... -> LeaveGroup
//                          ^                         |
//                          +- REBALANCE_IN_PROGRESS -+
//
// Each rebalance starts a new generation. A member names its generation in SyncGroup, Heartbeat and
// its commits, which is how the coordinator refuses one whose partitions have gone to another.
//
// A static member also names its group.instance.id, which stays the same when it starts again.
#pragma once

#include "common/protocol/coordination.h"
#include "common/protocol/partition_lists.h"

namespace minikafka {

enum class CoordinatorKind : std::int8_t { group = 0, transaction = 1 };

struct FindCoordinatorResponse {
  struct Coordinator {
    std::string key;
    ErrorCode error = ErrorCode::none;
    BrokerId node_id;
    std::string host;
    std::int32_t port = -1;

    static void fields(auto& self, auto& field) {
      field("key", self.key);
      field("node_id", self.node_id);
      field("host", self.host);
      field("port", self.port);
      field("error", self.error);
      field.unused("message", NullableString{});
    }
  };
  ErrorCode error = ErrorCode::none;
  BrokerId node_id;
  std::string host;
  std::int32_t port = -1;
  NullableString message;
  std::vector<Coordinator> coordinators;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0}, since(1));
    field("error", self.error, until(3));
    field("message", self.message, Versions{1, 3});
    field("node_id", self.node_id, until(3));
    field("host", self.host, until(3));
    field("port", self.port, until(3));
    field("coordinators", self.coordinators, since(4));
  }
};

// Asks any broker who leads the key's partition of __consumer_offsets or __transaction_state.
struct FindCoordinatorRequest {
  static constexpr Api api{.key = 10,
                           .name = "find-coordinator",
                           .versions = {0, 5},
                           .first_flexible = 3,
                           .newest_sent = 3};
  using Response = FindCoordinatorResponse;

  std::string key;  // A group id or a transactional id.
  CoordinatorKind kind = CoordinatorKind::group;
  std::vector<std::string> keys;  // Later versions ask about many at once.

  static void fields(auto& self, auto& field) {
    field("key", self.key, until(3));
    field("key_type", self.kind, since(1));
    field("keys", self.keys, since(4));
  }
};

struct JoinGroupResponse {
  struct Member {
    std::string member_id;
    Blob metadata;
    NullableString group_instance_id;

    static void fields(auto& self, auto& field) {
      field("member_id", self.member_id);
      field("group_instance_id", self.group_instance_id, since(5));
      field("metadata", self.metadata);
    }
  };
  ErrorCode error = ErrorCode::none;
  std::string member_id;
  Generation generation;
  NullableString protocol_name = "";
  std::string leader;
  std::vector<Member> members;  // Only the group's leader is told.
  NullableString protocol_type;
  bool skip_assignment = false;  // For a static leader that is back: the last assignment stands.

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0}, since(2));
    field("error", self.error);
    field("generation", self.generation);
    field("protocol_type", self.protocol_type, since(7));
    field("protocol_name", self.protocol_name);
    field("leader", self.leader);
    field("skip_assignment", self.skip_assignment, since(9));
    field("member_id", self.member_id);
    field("members", self.members);
  }
};

// Starts or joins a rebalance. The answer waits until all members have joined or run out of time.
struct JoinGroupRequest {
  static constexpr Api api{
      .key = 11, .name = "join-group", .versions = {0, 9}, .first_flexible = 6};
  using Response = JoinGroupResponse;

  // An assignor that the member can use, and what that assignor must know about the member.
  struct Protocol {
    std::string name;
    Blob metadata;

    bool operator==(const Protocol&) const = default;
    static void fields(auto& self, auto& field) {
      field("name", self.name);
      field("metadata", self.metadata);
    }
  };
  std::string group_id;
  std::int32_t session_timeout_ms = 0;     // How long the member may send no heartbeat.
  std::int32_t rebalance_timeout_ms = -1;  // How long a rebalance waits for it to join again.
  std::string member_id;                   // Empty the first time.
  std::string protocol_type;
  std::vector<Protocol> protocols;  // In order of preference.
  NullableString group_instance_id;

  static void fields(auto& self, auto& field) {
    field("group_id", self.group_id);
    field("session_timeout_ms", self.session_timeout_ms);
    field("rebalance_timeout_ms", self.rebalance_timeout_ms, since(1));
    field("member_id", self.member_id);
    field("group_instance_id", self.group_instance_id, since(5));
    field("protocol_type", self.protocol_type);
    field("protocols", self.protocols);
    field.unused("reason", NullableString{}, since(8));
  }
};

struct SyncGroupResponse {
  ErrorCode error = ErrorCode::none;
  Blob assignment;
  NullableString protocol_type;
  NullableString protocol_name;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0}, since(1));
    field("error", self.error);
    field("protocol_type", self.protocol_type, since(5));
    field("protocol_name", self.protocol_name, since(5));
    field("assignment", self.assignment);
  }
};

// The group's leader sends everyone's partitions, and each member is answered with its own.
struct SyncGroupRequest {
  static constexpr Api api{
      .key = 14, .name = "sync-group", .versions = {0, 5}, .first_flexible = 4};
  using Response = SyncGroupResponse;

  struct Assignment {
    std::string member_id;
    Blob assignment;

    static void fields(auto& self, auto& field) {
      field("member_id", self.member_id);
      field("assignment", self.assignment);
    }
  };
  std::string group_id;
  Generation generation;
  std::string member_id;
  std::vector<Assignment> assignments;  // Only from the group's leader.
  NullableString group_instance_id;
  NullableString protocol_type;  // If these two are given, they must be the group's.
  NullableString protocol_name;

  static void fields(auto& self, auto& field) {
    field("group_id", self.group_id);
    field("generation", self.generation);
    field("member_id", self.member_id);
    field("group_instance_id", self.group_instance_id, since(3));
    field("protocol_type", self.protocol_type, since(5));
    field("protocol_name", self.protocol_name, since(5));
    field("assignments", self.assignments);
  }
};

struct HeartbeatResponse {
  ErrorCode error = ErrorCode::none;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0}, since(1));
    field("error", self.error);
  }
};

// Keeps a member's session alive. The answer's error is how a member hears of a rebalance.
struct HeartbeatRequest {
  static constexpr Api api{.key = 12, .name = "heartbeat", .versions = {0, 4}, .first_flexible = 4};
  using Response = HeartbeatResponse;

  std::string group_id;
  Generation generation;
  std::string member_id;
  NullableString group_instance_id;

  static void fields(auto& self, auto& field) {
    field("group_id", self.group_id);
    field("generation", self.generation);
    field("member_id", self.member_id);
    field("group_instance_id", self.group_instance_id, since(3));
  }
};

struct LeaveGroupResponse {
  struct Member {
    std::string member_id;
    NullableString group_instance_id;
    ErrorCode error = ErrorCode::none;

    static void fields(auto& self, auto& field) {
      field("member_id", self.member_id);
      field("group_instance_id", self.group_instance_id);
      field("error", self.error);
    }
  };
  ErrorCode error = ErrorCode::none;
  std::vector<Member> members;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0}, since(1));
    field("error", self.error);
    field("members", self.members, since(3));
  }
};

// Starts the rebalance at once, so that the others need not wait for the session to time out.
// A static member does not send it. A tool can remove one, by its instance id and no member id.
struct LeaveGroupRequest {
  static constexpr Api api{
      .key = 13, .name = "leave-group", .versions = {0, 5}, .first_flexible = 4};
  using Response = LeaveGroupResponse;

  struct Member {
    std::string member_id;
    NullableString group_instance_id;

    static void fields(auto& self, auto& field) {
      field("member_id", self.member_id);
      field("group_instance_id", self.group_instance_id);
      field.unused("reason", NullableString{}, since(5));
    }
  };
  std::string group_id;
  std::string member_id;  // A sender fills in both this and the list.
  std::vector<Member> members;

  static void fields(auto& self, auto& field) {
    field("group_id", self.group_id);
    field("member_id", self.member_id, until(2));
    field("members", self.members, since(3));
  }
};

// What consumers put in the opaque bytes of JoinGroup and SyncGroup. The coordinator only passes
// the assignment on: it is one of the members, the group's leader, that assigns the partitions.
constexpr std::string_view consumer_protocol_type = "consumer";

// These write version 0 and read any: later versions only add fields at the end.
[[nodiscard]] Blob encode_subscription(const std::vector<std::string>& topics);
[[nodiscard]] std::optional<std::vector<std::string>> decode_subscription(const Blob& metadata);

[[nodiscard]] Blob encode_assignment(const std::vector<TopicPartition>& partitions);
// No bytes at all are an empty assignment.
[[nodiscard]] std::optional<std::vector<TopicPartition>> decode_assignment(const Blob& assignment);

}  // namespace minikafka
