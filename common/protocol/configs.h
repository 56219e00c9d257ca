// Reading and changing settings, which Kafka's protocol calls configs.
#pragma once

#include "common/protocol/message.h"

namespace minikafka {

struct ConfigEntry {
  std::string name;
  NullableString value;

  bool operator==(const ConfigEntry&) const = default;
  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("value", self.value);
  }
};

enum class ResourceType : std::int8_t { topic = 2, broker = 4 };
enum class ConfigSource : std::int8_t { topic = 1, broker_file = 4, built_in = 5 };
enum class ConfigType : std::int8_t {
  flag = 1,
  text = 2,
  int32 = 3,
  int64 = 5,
  ratio = 6,
  list = 7
};

// A setting as it holds now, and where that value comes from.
struct ConfigValue {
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
  }
};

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
  struct Config : ConfigValue {
    std::vector<Synonym> synonyms;  // Each place that gives it a value, from the one that wins.
    ConfigType type = ConfigType::text;
    NullableString documentation;

    static void fields(auto& self, auto& field) {
      ConfigValue::fields(self, field);
      field("synonyms", self.synonyms);
      field("config_type", self.type, since(3));
      field("documentation", self.documentation, since(3));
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
      .key = 32, .name = "describe-configs", .versions = {1, 4}, .first_flexible = 4};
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
  bool with_synonyms = false;
  bool with_documentation = false;

  static void fields(auto& self, auto& field) {
    field("resources", self.resources);
    field("include_synonyms", self.with_synonyms);
    field("include_documentation", self.with_documentation, since(3));
  }
};

struct AlterConfigsResponse {
  std::vector<ResourceResult> resources;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("responses", self.resources);
  }
};

template <class Config>
struct ResourceChange {
  ResourceType type = ResourceType::topic;
  std::string name;
  std::vector<Config> configs;

  static void fields(auto& self, auto& field) {
    field("resource_type", self.type);
    field("resource_name", self.name);
    field("configs", self.configs);
  }
};

// Replaces all of a topic's settings: those that it does not name return to their defaults.
struct AlterConfigsRequest {
  static constexpr Api api{
      .key = 33, .name = "alter-configs", .versions = {0, 2}, .first_flexible = 2};
  struct Response : AlterConfigsResponse {};

  using Resource = ResourceChange<ConfigEntry>;
  std::vector<Resource> resources;
  bool validate_only = false;

  static void fields(auto& self, auto& field) {
    field("resources", self.resources);
    field("validate_only", self.validate_only);
  }
};

// Changes the settings that it names, and keeps the others.
struct IncrementalAlterConfigsRequest {
  static constexpr Api api{
      .key = 44, .name = "incremental-alter-configs", .versions = {0, 1}, .first_flexible = 1};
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
  using Resource = ResourceChange<Config>;
  std::vector<Resource> resources;
  bool validate_only = false;

  static void fields(auto& self, auto& field) {
    field("resources", self.resources);
    field("validate_only", self.validate_only);
  }
};

}  // namespace minikafka
