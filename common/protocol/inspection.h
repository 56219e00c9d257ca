// What tools ask about groups and transactions. No producer or consumer needs these.
#pragma once

#include "common/protocol/coordination.h"
#include "common/protocol/partition_lists.h"

namespace minikafka {

struct ListGroupsResponse {
  struct Group {
    std::string group_id;
    std::string protocol_type;
    std::string state;
    std::string type;

    static void fields(auto& self, auto& field) {
      field("group_id", self.group_id);
      field("protocol_type", self.protocol_type);
      field("state", self.state, since(4));
      field("type", self.type, since(5));
    }
  };
  ErrorCode error = ErrorCode::none;
  std::vector<Group> groups;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0}, since(1));
    field("error", self.error);
    field("groups", self.groups);
  }
};

// Each broker lists only the groups that it coordinates.
struct ListGroupsRequest {
  static constexpr Api api{
      .key = 16, .name = "list-groups", .versions = {0, 5}, .first_flexible = 3};
  using Response = ListGroupsResponse;

  std::vector<std::string> states;  // Empty asks for all.
  std::vector<std::string> types;   // Likewise. A group is "classic" or "consumer".

  static void fields(auto& self, auto& field) {
    field("states", self.states, since(4));
    field("types", self.types, since(5));
  }
};

struct DescribeGroupsResponse {
  struct Member {
    std::string member_id;
    std::string client_id;
    std::string client_host;
    Blob metadata;
    Blob assignment;
    NullableString group_instance_id;

    static void fields(auto& self, auto& field) {
      field("member_id", self.member_id);
      field("group_instance_id", self.group_instance_id, since(4));
      field("client_id", self.client_id);
      field("client_host", self.client_host);
      field("metadata", self.metadata);
      field("assignment", self.assignment);
    }
  };
  struct Group {
    ErrorCode error = ErrorCode::none;
    std::string group_id;
    std::string state;  // "Dead" for a group that does not exist.
    std::string protocol_type;
    std::string protocol_name;
    std::vector<Member> members;
    NullableString message;
    std::int32_t authorized_operations = INT32_MIN;  // One bit for each, if they were asked for.

    static void fields(auto& self, auto& field) {
      field("error", self.error);
      field("message", self.message, since(6));
      field("group_id", self.group_id);
      field("state", self.state);
      field("protocol_type", self.protocol_type);
      field("protocol_name", self.protocol_name);
      field("members", self.members);
      field("authorized_operations", self.authorized_operations, since(3));
    }
  };
  std::vector<Group> groups;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0}, since(1));
    field("groups", self.groups);
  }
};

// Asks a coordinator for its groups' states, their members, and the partitions of each member.
struct DescribeGroupsRequest {
  static constexpr Api api{
      .key = 15, .name = "describe-groups", .versions = {0, 6}, .first_flexible = 5};
  using Response = DescribeGroupsResponse;

  std::vector<std::string> groups;
  bool include_authorized_operations = false;

  static void fields(auto& self, auto& field) {
    field("groups", self.groups);
    field("include_authorized_operations", self.include_authorized_operations, since(3));
  }
};

struct DeleteGroupsResponse {
  struct Group {
    std::string group_id;
    ErrorCode error = ErrorCode::none;

    static void fields(auto& self, auto& field) {
      field("group_id", self.group_id);
      field("error", self.error);
    }
  };
  std::vector<Group> groups;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("groups", self.groups);
  }
};

// Removes groups that have no members, with their committed offsets.
struct DeleteGroupsRequest {
  static constexpr Api api{
      .key = 42, .name = "delete-groups", .versions = {0, 2}, .first_flexible = 2};
  using Response = DeleteGroupsResponse;

  std::vector<std::string> groups;

  static void fields(auto& self, auto& field) { field("groups", self.groups); }
};

struct DescribeProducersResponse {
  struct Producer {
    ProducerId producer_id;
    std::int32_t producer_epoch = -1;
    Sequence last_sequence;
    Timestamp last_timestamp = -1;
    CoordinatorEpoch coordinator_epoch;
    Offset transaction_start;  // None unless a transaction is open.

    static void fields(auto& self, auto& field) {
      field("producer_id", self.producer_id);
      field("producer_epoch", self.producer_epoch);
      field("last_sequence", self.last_sequence);
      field("last_timestamp", self.last_timestamp);
      field("coordinator_epoch", self.coordinator_epoch);
      field("transaction_start", self.transaction_start);
    }
  };
  struct Partition {
    std::int32_t index = 0;
    ErrorCode error = ErrorCode::none;
    std::vector<Producer> producers;

    static void fields(auto& self, auto& field) {
      field("index", self.index);
      field("error", self.error);
      field.unused("message", NullableString{});
      field("producers", self.producers);
    }
  };
  std::vector<Topic<Partition>> topics;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("topics", self.topics);
  }
};

// Asks a partition what it knows of each producer. This finds the open transaction that holds back
// its last stable offset.
struct DescribeProducersRequest {
  static constexpr Api api{
      .key = 61, .name = "describe-producers", .versions = {0, 0}, .first_flexible = 0};
  using Response = DescribeProducersResponse;

  PartitionList topics;

  static void fields(auto& self, auto& field) { field("topics", self.topics); }
};

struct DescribeTransactionsResponse {
  struct Entry {
    ErrorCode error = ErrorCode::none;
    std::string transactional_id;
    std::string state;
    std::int32_t timeout_ms = 0;
    Timestamp started = 0;
    ProducerId producer_id{0};
    ProducerEpoch producer_epoch{0};
    PartitionList topics;

    static void fields(auto& self, auto& field) {
      field("error", self.error);
      field("transactional_id", self.transactional_id);
      field("state", self.state);
      field("timeout_ms", self.timeout_ms);
      field("started", self.started);
      field("producer_id", self.producer_id);
      field("producer_epoch", self.producer_epoch);
      field("topics", self.topics);
    }
  };
  std::vector<Entry> transactions;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("transactions", self.transactions);
  }
};

// Asks a coordinator for the state of transactional ids, and the partitions in their transactions.
struct DescribeTransactionsRequest {
  static constexpr Api api{
      .key = 65, .name = "describe-transactions", .versions = {0, 0}, .first_flexible = 0};
  using Response = DescribeTransactionsResponse;

  std::vector<std::string> transactional_ids;

  static void fields(auto& self, auto& field) {
    field("transactional_ids", self.transactional_ids);
  }
};

struct ListTransactionsResponse {
  struct Entry {
    std::string transactional_id;
    ProducerId producer_id;
    std::string state;

    static void fields(auto& self, auto& field) {
      field("transactional_id", self.transactional_id);
      field("producer_id", self.producer_id);
      field("state", self.state);
    }
  };
  ErrorCode error = ErrorCode::none;
  std::vector<std::string> unknown_states;
  std::vector<Entry> transactions;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("error", self.error);
    field("unknown_states", self.unknown_states);
    field("transactions", self.transactions);
  }
};

// Each broker lists only the transactions that it coordinates. An empty filter lets all through.
struct ListTransactionsRequest {
  static constexpr Api api{
      .key = 66, .name = "list-transactions", .versions = {0, 0}, .first_flexible = 0};
  using Response = ListTransactionsResponse;

  std::vector<std::string> states;
  std::vector<ProducerId> producer_ids;

  static void fields(auto& self, auto& field) {
    field("states", self.states);
    field("producer_ids", self.producer_ids);
  }
};

}  // namespace minikafka
