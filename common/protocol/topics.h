// Changing topics: create, delete, add partitions, elect leaders. The controller decides these.
#pragma once

#include "common/protocol/message.h"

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

struct TopicResults {
  std::vector<TopicResult> topics;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("topics", self.topics);
  }
};

struct ConfigEntry {
  std::string name;
  NullableString value;

  bool operator==(const ConfigEntry&) const = default;
  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("value", self.value);
  }
};

struct CreateTopicsRequest {
  static constexpr Api api{
      .key = 19, .name = "create-topics", .versions = {2, 4}, .first_flexible = 5};
  struct Response : TopicResults {};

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
  struct Topic {
    std::string name;
    ErrorCode error = ErrorCode::none;

    static void fields(auto& self, auto& field) {
      field("name", self.name);
      field("error", self.error);
    }
  };
  std::vector<Topic> topics;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("topics", self.topics);
  }
};

struct DeleteTopicsRequest {
  static constexpr Api api{
      .key = 20, .name = "delete-topics", .versions = {1, 3}, .first_flexible = 4};
  using Response = DeleteTopicsResponse;

  std::vector<std::string> names;
  std::int32_t timeout_ms = 30'000;

  static void fields(auto& self, auto& field) {
    field("topic_names", self.names);
    field("timeout_ms", self.timeout_ms);
  }
};

struct CreatePartitionsRequest {
  static constexpr Api api{
      .key = 37, .name = "create-partitions", .versions = {0, 1}, .first_flexible = 2};
  struct Response : TopicResults {};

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

struct ElectLeadersRequest {
  static constexpr Api api{
      .key = 43, .name = "elect-leaders", .versions = {0, 1}, .first_flexible = 2};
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

}  // namespace minikafka
