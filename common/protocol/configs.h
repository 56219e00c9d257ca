// Reading and changing settings on a running cluster.
#pragma once

#include "common/protocol/message.h"

namespace minikafka {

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
