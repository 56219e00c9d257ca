// Discovering the cluster: what a broker speaks, which brokers exist, and who leads what.
#pragma once

#include "common/protocol/message.h"

namespace minikafka {

constexpr std::int32_t operations_not_asked = INT32_MIN;  // In place of what a client may do.

struct ApiVersionsResponse {
  struct Entry {
    std::int16_t key = 0;
    Versions versions;

    static void fields(auto& self, auto& field) {
      field("api_key", self.key);
      field("min_version", self.versions.from);
      field("max_version", self.versions.to);
    }
  };
  // A feature, such as transaction.version, has levels. These are the ones that this node can run.
  struct SupportedFeature {
    std::string name;
    Versions levels;

    static void fields(auto& self, auto& field) {
      field("name", self.name);
      field("min_version", self.levels.from);
      field("max_version", self.levels.to);
    }
  };
  // The level that the whole cluster uses. Kafka sends it as both ends of a range.
  struct FinalizedFeature {
    std::string name;
    Versions levels;

    static void fields(auto& self, auto& field) {
      field("name", self.name);
      field("max_version_level", self.levels.to);
      field("min_version_level", self.levels.from);
    }
  };
  ErrorCode error = ErrorCode::none;
  std::vector<Entry> apis;
  std::optional<std::vector<SupportedFeature>> supported_features;
  std::optional<std::int64_t> finalized_features_epoch;  // Tells a newer list from an older one.
  std::optional<std::vector<FinalizedFeature>> finalized_features;

  static void fields(auto& self, auto& field) {
    field("error", self.error);
    field("api_keys", self.apis);
    field.unused("throttle_time_ms", std::int32_t{0}, since(1));
  }
  static void tagged_fields(auto& self, auto& field) {
    field(0, "supported_features", self.supported_features);
    field(1, "finalized_features_epoch", self.finalized_features_epoch);
    field(2, "finalized_features", self.finalized_features);
  }
};

// A client's first request on a connection. It then uses the newest version that both sides know.
struct ApiVersionsRequest {
  static constexpr Api api{
      .key = 18, .name = "api-versions", .versions = {0, 4}, .first_flexible = 3};
  using Response = ApiVersionsResponse;

  std::string software_name;
  std::string software_version;

  static void fields(auto& self, auto& field) {
    field("client_software_name", self.software_name, since(3));
    field("client_software_version", self.software_version, since(3));
  }
};

// A topic that a client asks about. Only Metadata can ask by id.
struct TopicName {
  NullableString name;
  Uuid id{};

  static void fields(auto& self, auto& field) {
    field("topic_id", self.id, since(10));
    field("name", self.name);
  }
};

struct MetadataResponse {
  struct Broker {
    BrokerId id;
    std::string host;
    std::int32_t port = 0;

    static void fields(auto& self, auto& field) {
      field("node_id", self.id);
      field("host", self.host);
      field("port", self.port);
      field.unused("rack", NullableString{}, since(1));
    }
  };
  struct Partition {
    ErrorCode error = ErrorCode::none;
    std::int32_t index = 0;
    BrokerId leader;
    LeaderEpoch leader_epoch;  // Lets a client tell an old answer from a new one.
    BrokerIds replicas;
    BrokerIds isr;
    BrokerIds offline_replicas;

    static void fields(auto& self, auto& field) {
      field("error", self.error);
      field("index", self.index);
      field("leader", self.leader);
      field("leader_epoch", self.leader_epoch, since(7));
      field("replicas", self.replicas);
      field("isr", self.isr);
      field("offline_replicas", self.offline_replicas, since(5));
    }
  };
  struct Topic {
    ErrorCode error = ErrorCode::none;
    std::string name;
    bool is_internal = false;
    std::vector<Partition> partitions;
    Uuid id{};  // Tells it from an earlier topic of the same name.
    std::int32_t operations = operations_not_asked;

    static void fields(auto& self, auto& field) {
      field("error", self.error);
      const bool nameless = self.error == ErrorCode::unknown_topic_id;
      nameless ? field.unused("name", NullableString{}) : field("name", self.name);
      field("topic_id", self.id, since(10));
      field("is_internal", self.is_internal, since(1));
      field("partitions", self.partitions);
      field("topic_authorized_operations", self.operations, since(8));
    }
  };
  std::vector<Broker> brokers;
  NullableString cluster_id;
  BrokerId controller_id;  // Under KRaft, any broker: it forwards what the controller must decide.
  std::vector<Topic> topics;
  std::int32_t operations = operations_not_asked;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0}, since(3));
    field("brokers", self.brokers);
    field("cluster_id", self.cluster_id, since(2));
    field("controller_id", self.controller_id, since(1));
    field("topics", self.topics);
    field("cluster_authorized_operations", self.operations, Versions{8, 10});
  }
};

// Asks any broker for the addresses of all, and the leaders of some topics. It answers from its own
// copy of the controller's log, which may be behind.
struct MetadataRequest {
  static constexpr Api api{.key = 3, .name = "metadata", .versions = {0, 12}, .first_flexible = 9};
  using Response = MetadataResponse;

  std::optional<std::vector<TopicName>> topics;  // Null asks for all; in version 0, so does empty.
  bool allow_auto_topic_creation = true;
  bool with_cluster_operations = false;
  bool with_topic_operations = false;

  static void fields(auto& self, auto& field) {
    field("topics", self.topics);
    field("allow_auto_topic_creation", self.allow_auto_topic_creation, since(4));
    field("include_cluster_authorized_operations", self.with_cluster_operations, Versions{8, 10});
    field("include_topic_authorized_operations", self.with_topic_operations, since(8));
  }
};

// Where the next page of a long topic description starts.
struct TopicCursor {
  std::string topic;
  std::int32_t index = 0;

  static void fields(auto& self, auto& field) {
    field("topic_name", self.topic);
    field("partition_index", self.index);
  }
};

struct DescribeTopicPartitionsResponse {
  struct Partition : MetadataResponse::Partition {
    std::optional<BrokerIds> elr;
    std::optional<BrokerIds> last_known_elr;

    static void fields(auto& self, auto& field) {
      field("error", self.error);
      field("index", self.index);
      field("leader", self.leader);
      field("leader_epoch", self.leader_epoch);
      field("replicas", self.replicas);
      field("isr", self.isr);
      field("eligible_leader_replicas", self.elr);
      field("last_known_elr", self.last_known_elr);
      field("offline_replicas", self.offline_replicas);
    }
  };
  struct Topic {
    ErrorCode error = ErrorCode::none;
    NullableString name;
    Uuid id{};
    bool is_internal = false;
    std::vector<Partition> partitions;

    static void fields(auto& self, auto& field) {
      field("error", self.error);
      field("name", self.name);
      field("topic_id", self.id);
      field("is_internal", self.is_internal);
      field("partitions", self.partitions);
      field.unused("topic_authorized_operations", operations_not_asked);
    }
  };
  std::vector<Topic> topics;
  std::optional<TopicCursor> next_cursor;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("topics", self.topics);
    field("next_cursor", self.next_cursor);
  }
};

// Like Metadata, but in pages, and with the eligible leader replicas (ELR).
struct DescribeTopicPartitionsRequest {
  static constexpr Api api{
      .key = 75, .name = "describe-topic-partitions", .versions = {0, 0}, .first_flexible = 0};
  using Response = DescribeTopicPartitionsResponse;

  std::vector<TopicName> topics;  // Empty asks for all.
  std::int32_t partition_limit = 2000;
  std::optional<TopicCursor> cursor;

  static void fields(auto& self, auto& field) {
    field("topics", self.topics);
    field("response_partition_limit", self.partition_limit);
    field("cursor", self.cursor);
  }
};

}  // namespace minikafka
