// Managing topics and their settings. Any broker takes these; the controller makes the changes.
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

// Replicas are given as an assignment, or as two numbers, and then the controller places them.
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

// Removes topics and their records. A later topic of the same name has another topic id.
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

// No record moves, so a key's new records may go to another partition than its old ones.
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

// A preferred election moves leadership to the first replica, if that is in sync. An unclean one
// gives a partition without a leader any live replica, and may lose committed records.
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

enum class ResourceType : std::int8_t { topic = 2, broker = 4 };
enum class ConfigSource : std::int8_t { topic = 1, broker_file = 4, built_in = 5 };

struct ResourceResult {
  ErrorCode error = ErrorCode::none;
  NullableString message;
  ResourceType type = ResourceType::topic;
  std::string name;

  static void fields(auto& self, auto& field) {
    field("error", self.error);
    field("error_message", self.message);
    field("resource_type", self.type);
    field("resource_name", self.name);
  }
};

struct DescribeConfigsResponse {
  struct Synonym {
    std::string name;
    NullableString value;
    ConfigSource source = ConfigSource::built_in;

    static void fields(auto& self, auto& field) {
      field("name", self.name);
      field("value", self.value);
      field("source", self.source);
    }
  };
  struct Config {
    std::string name;
    NullableString value;
    bool read_only = false;
    ConfigSource source = ConfigSource::built_in;

    static void fields(auto& self, auto& field) {
      field("name", self.name);
      field("value", self.value);
      field("read_only", self.read_only);
      field("source", self.source);
      field.unused("is_sensitive", false);
      field.unused("synonyms", std::vector<Synonym>{});
    }
  };
  struct Resource : ResourceResult {
    std::vector<Config> configs;

    static void fields(auto& self, auto& field) {
      ResourceResult::fields(self, field);
      field("configs", self.configs);
    }
  };
  std::vector<Resource> resources;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("results", self.resources);
  }
};

// Reads a topic's or a broker's settings, and where each value comes from.
struct DescribeConfigsRequest {
  static constexpr Api api{
      .key = 32, .name = "describe-configs", .versions = {1, 2}, .first_flexible = 4};
  using Response = DescribeConfigsResponse;

  struct Resource {
    ResourceType type = ResourceType::topic;
    std::string name;
    std::optional<std::vector<std::string>> keys;  // Null asks for all.

    static void fields(auto& self, auto& field) {
      field("resource_type", self.type);
      field("resource_name", self.name);
      field("configuration_keys", self.keys);
    }
  };
  std::vector<Resource> resources;

  static void fields(auto& self, auto& field) {
    field("resources", self.resources);
    field.unused("include_synonyms", false);
  }
};

struct AlterConfigsResponse {
  std::vector<ResourceResult> resources;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("responses", self.resources);
  }
};

// Changes the settings that it names, and keeps the others. In Kafka: IncrementalAlterConfigs.
struct AlterConfigsRequest {
  static constexpr Api api{
      .key = 44, .name = "incremental-alter-configs", .versions = {0, 0}, .first_flexible = 1};
  using Response = AlterConfigsResponse;

  enum class Operation : std::int8_t { set = 0, remove = 1, append = 2, subtract = 3 };
  struct Config {
    std::string name;
    Operation operation = Operation::set;
    NullableString value;

    static void fields(auto& self, auto& field) {
      field("name", self.name);
      field("operation", self.operation);
      field("value", self.value);
    }
  };
  struct Resource {
    ResourceType type = ResourceType::topic;
    std::string name;
    std::vector<Config> configs;

    static void fields(auto& self, auto& field) {
      field("resource_type", self.type);
      field("resource_name", self.name);
      field("configs", self.configs);
    }
  };
  std::vector<Resource> resources;
  bool validate_only = false;

  static void fields(auto& self, auto& field) {
    field("resources", self.resources);
    field("validate_only", self.validate_only);
  }
};

}  // namespace minikafka
