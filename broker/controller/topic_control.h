// Creates, grows, configures and deletes topics. Each change is planned first, which may refuse it,
// and then written to the log as one decision.
// In Kafka: ReplicationControlManager, ConfigurationControlManager.
#pragma once

#include "broker/controller/metadata_log.h"
#include "common/protocol/topics.h"

namespace minikafka {

// Followers name every partition in every fetch.
constexpr std::int64_t max_partitions_per_cluster = 2000;

class TopicControl {
 public:
  TopicControl(Runtime runtime, const NodeConfig& config, MetadataLog& log)
      : runtime_(runtime), config_(config), log_(log), cluster_(log.state()) {}

  [[nodiscard]] CreateTopicsRequest::Response serve(const CreateTopicsRequest& request);
  [[nodiscard]] CreatePartitionsRequest::Response serve(const CreatePartitionsRequest& request);
  [[nodiscard]] DeleteTopicsResponse serve(const DeleteTopicsRequest& request);
  [[nodiscard]] AlterConfigsRequest::Response serve(const AlterConfigsRequest& request);
  [[nodiscard]] AlterConfigsResponse serve(const IncrementalAlterConfigsRequest& request);

 private:
  using Assignment = std::vector<BrokerIds>;  // Each partition's replicas.

  // These throw a Refusal.
  [[nodiscard]] MetadataChange plan(const CreateTopicsRequest::Topic& topic);
  [[nodiscard]] MetadataChange plan(const CreatePartitionsRequest::Topic& topic);
  [[nodiscard]] MetadataChange plan(const IncrementalAlterConfigsRequest::Resource& resource) const;
  [[nodiscard]] Assignment place(std::int64_t partitions, std::int64_t replication_factor);
  void add_partitions(MetadataChange& change, const std::string& topic, std::int32_t first_index,
                      const Assignment& assignment, std::size_t replication_factor) const;
  void check_room_for(std::int64_t partitions) const;

  [[nodiscard]] CreateTopicsResponse::Topic describe_new(const MetadataChange& change) const;

  template <class Request>
  [[nodiscard]] typename Request::Response create(const Request& request);

  Runtime runtime_;
  const NodeConfig& config_;
  MetadataLog& log_;
  const ClusterMetadata& cluster_;
};

}  // namespace minikafka
