// Managing topics. Any broker takes these; the controller makes the changes.
#pragma once

#include "common/protocol/configs.h"

namespace minikafka {

struct TopicResult {
  std::string name;
  ErrorCode error = ErrorCode::none;
  NullableString message;

  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("error", self.error);
    field("error_message", self.message);
  }
};

struct CreateTopicsResponse {
  struct Topic : TopicResult {
    Uuid id{};
    std::int32_t partitions = -1;
    std::int16_t replication_factor = -1;
    std::optional<std::vector<ConfigValue>> configs;

    static void fields(auto& self, auto& field) {
      field("name", self.name);
      field("topic_id", self.id, since(7));
      field("error", self.error);
      field("error_message", self.message);
      field("num_partitions", self.partitions, since(5));
      field("replication_factor", self.replication_factor, since(5));
      field("configs", self.configs, since(5));
    }
  };
  std::vector<Topic> topics;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("topics", self.topics);
  }
};

// Replicas are given as an assignment, or as two numbers, and then the controller places them.
struct CreateTopicsRequest {
  static constexpr Api api{
      .key = 19, .name = "create-topics", .versions = {2, 7}, .first_flexible = 5};
  using Response = CreateTopicsResponse;

  struct Assignment {
    std::int32_t index = 0;
    BrokerIds replicas;

    static void fields(auto& self, auto& field) {
      field("index", self.index);
      field("replicas", self.replicas);
    }
  };
  struct Topic {
    std::string name;
    std::int32_t partitions = -1;  // With -1, the assignments or the cluster's default decide.
    std::int16_t replication_factor = -1;
    std::vector<Assignment> assignments;
    std::vector<ConfigEntry> configs;

    static void fields(auto& self, auto& field) {
      field("name", self.name);
      field("num_partitions", self.partitions);
      field("replication_factor", self.replication_factor);
      field("assignments", self.assignments);
      field("configs", self.configs);
    }
  };
  std::vector<Topic> topics;
  std::int32_t timeout_ms = 30'000;
  bool validate_only = false;

  static void fields(auto& self, auto& field) {
    field("topics", self.topics);
    field("timeout_ms", self.timeout_ms);
    field("validate_only", self.validate_only);
  }
};

struct DeleteTopicsResponse {
  struct Topic : TopicResult {
    static void fields(auto& self, auto& field) {
      field("name", self.name);
      field("error", self.error);
      field("error_message", self.message, since(5));
    }
  };
  std::vector<Topic> topics;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("topics", self.topics);
  }
};

// Removes topics and their records. A later topic of the same name has another topic id.
struct DeleteTopicsRequest {
  static constexpr Api api{
      .key = 20, .name = "delete-topics", .versions = {1, 5}, .first_flexible = 4};
  using Response = DeleteTopicsResponse;

  std::vector<std::string> names;
  std::int32_t timeout_ms = 30'000;

  static void fields(auto& self, auto& field) {
    field("topic_names", self.names);
    field("timeout_ms", self.timeout_ms);
  }
};

// No record moves, so a key's new records may go to another partition than its old ones.
struct CreatePartitionsRequest {
  static constexpr Api api{
      .key = 37, .name = "create-partitions", .versions = {0, 3}, .first_flexible = 2};
  struct Response {
    std::vector<TopicResult> topics;

    static void fields(auto& self, auto& field) {
      field.unused("throttle_time_ms", std::int32_t{0});
      field("topics", self.topics);
    }
  };

  struct Assignment {
    BrokerIds replicas;

    static void fields(auto& self, auto& field) { field("replicas", self.replicas); }
  };
  struct Topic {
    std::string name;
    std::int32_t count = 0;  // The new total.
    std::optional<std::vector<Assignment>> assignments;

    static void fields(auto& self, auto& field) {
      field("name", self.name);
      field("count", self.count);
      field("assignments", self.assignments);
    }
  };
  std::vector<Topic> topics;
  std::int32_t timeout_ms = 30'000;
  bool validate_only = false;

  static void fields(auto& self, auto& field) {
    field("topics", self.topics);
    field("timeout_ms", self.timeout_ms);
    field("validate_only", self.validate_only);
  }
};

struct ElectLeadersResponse {
  struct Partition {
    std::int32_t index = 0;
    ErrorCode error = ErrorCode::none;
    NullableString message;

    static void fields(auto& self, auto& field) {
      field("index", self.index);
      field("error", self.error);
      field("error_message", self.message);
    }
  };
  ErrorCode error = ErrorCode::none;
  std::vector<Topic<Partition>> topics;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("error", self.error, since(1));
    field("topics", self.topics);
  }
};

// A preferred election moves leadership to the first replica, if that is in sync. An unclean one
// gives a partition without a leader any live replica, and may lose committed records.
struct ElectLeadersRequest {
  static constexpr Api api{
      .key = 43, .name = "elect-leaders", .versions = {0, 2}, .first_flexible = 2};
  using Response = ElectLeadersResponse;

  enum class Type : std::int8_t { preferred = 0, unclean = 1 };
  Type type = Type::preferred;
  std::optional<std::vector<Topic<std::int32_t>>> topics;  // Null asks for all.
  std::int32_t timeout_ms = 30'000;

  static void fields(auto& self, auto& field) {
    field("election_type", self.type, since(1));
    field("topics", self.topics);
    field("timeout_ms", self.timeout_ms);
  }
};

struct DescribeLogDirsResponse {
  struct Partition {
    std::int32_t index = 0;
    std::int64_t bytes = 0;

    static void fields(auto& self, auto& field) {
      field("index", self.index);
      field("partition_size", self.bytes);
      field.unused("offset_lag", std::int64_t{0});  // Of a copy that moves to another folder.
      field.unused("is_future_key", false);
    }
  };
  struct Folder {
    ErrorCode error = ErrorCode::none;
    std::string path;
    std::vector<Topic<Partition>> topics;

    static void fields(auto& self, auto& field) {
      field("error", self.error);
      field("log_dir", self.path);
      field("topics", self.topics);
      field.unused("total_bytes", std::int64_t{-1}, since(4));  // Unknown, like the next.
      field.unused("usable_bytes", std::int64_t{-1}, since(4));
    }
  };
  std::vector<Folder> folders;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field.unused("error", ErrorCode::none, since(3));
    field("results", self.folders);
  }
};

// Asks one broker how large its replicas are.
struct DescribeLogDirsRequest {
  static constexpr Api api{
      .key = 35, .name = "describe-log-dirs", .versions = {1, 4}, .first_flexible = 2};
  using Response = DescribeLogDirsResponse;

  std::optional<std::vector<Topic<std::int32_t>>> topics;  // Null asks for all.

  static void fields(auto& self, auto& field) { field("topics", self.topics); }
};

}  // namespace minikafka
