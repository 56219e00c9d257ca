// Tells clients who leads what. The answer comes from this broker's copy of the controller's log,
// however stale that is. In Kafka: KafkaApis.handleTopicMetadataRequest, KRaftMetadataCache.
#include <set>

#include "broker/api/handlers.h"
#include "broker/coordinators/auto_creation.h"
#include "broker/topic_name.h"

namespace minikafka {
namespace {

bool is_fenced(const ClusterMetadata& metadata, BrokerId id) {
  return metadata.broker(id) == nullptr || metadata.broker(id)->fenced;
}

MetadataResponse::Partition describe(const ClusterMetadata& metadata, const TopicState& topic,
                                     std::int32_t index) {
  const PartitionState& state = topic.partitions[index];
  MetadataResponse::Partition partition{ErrorCode::none,    index,          state.leader,
                                        state.leader_epoch, state.replicas, state.isr};
  for (const BrokerId replica : state.replicas) {
    if (is_fenced(metadata, replica)) partition.offline_replicas.push_back(replica);
  }
  return partition;
}

// In order and once each.
std::set<std::string> names_of(const ClusterMetadata& metadata, const std::vector<TopicName>& asked,
                               bool all) {
  std::set<std::string> names;
  for (const TopicName& topic : asked) names.insert(topic.name);
  if (all) {
    for (const auto& [name, topic] : metadata.topics) names.insert(name);
  }
  return names;
}

ErrorCode why_missing(const std::string& topic) {
  return topic_name_problem(topic).empty() ? ErrorCode::unknown_topic_or_partition
                                           : ErrorCode::invalid_topic_exception;
}

}  // namespace

void serve(Broker& broker, const MetadataRequest& request, const Reply<MetadataRequest>& reply) {
  BrokerContext& context = broker.context();
  const ClusterMetadata& metadata = context.metadata;
  MetadataResponse response{.cluster_id = context.cluster_id};
  for (const auto& [id, registration] : metadata.brokers) {
    if (registration.fenced) continue;
    response.brokers.push_back({id, registration.host, registration.port});
    if (!response.controller_id.known() || id == context.config.id) response.controller_id = id;
  }

  const bool all = !request.topics || (reply.version() == 0 && request.topics->empty());
  std::vector<std::string> missing;
  for (const std::string& name :
       names_of(metadata, request.topics.value_or(std::vector<TopicName>()), all)) {
    const TopicState* topic = metadata.topic(name);
    MetadataResponse::Topic& described = response.topics.emplace_back();
    described = {topic == nullptr ? why_missing(name) : ErrorCode::none, name,
                 is_internal_topic(name)};
    if (described.error == ErrorCode::unknown_topic_or_partition) missing.push_back(name);
    for (std::int32_t i = 0; topic != nullptr && i < std::ssize(topic->partitions); ++i) {
      auto& partition = described.partitions.emplace_back(describe(metadata, *topic, i));
      if (!partition.leader.known()) partition.error = ErrorCode::leader_not_available;
    }
  }

  // The client is told that the topic is unknown, and finds it when it asks again.
  if (!missing.empty() && request.allow_auto_topic_creation &&
      context.config.settings.flag("auto.create.topics.enable")) {
    auto_create(context, missing);
  }
  reply(response);
}

void serve(Broker& broker, const DescribeTopicPartitionsRequest& request,
           const Reply<DescribeTopicPartitionsRequest>& reply) {
  const ClusterMetadata& metadata = broker.context().metadata;
  const TopicCursor from = request.cursor.value_or(TopicCursor{});
  std::int32_t room = std::max(request.partition_limit, 1);
  DescribeTopicPartitionsResponse response;
  for (const std::string& name : names_of(metadata, request.topics, request.topics.empty())) {
    if (name < from.topic || response.next_cursor) continue;
    const TopicState* topic = metadata.topic(name);
    if (topic == nullptr) {
      response.topics.push_back({why_missing(name), name});
      continue;
    }
    DescribeTopicPartitionsResponse::Topic described{ErrorCode::none, name, topic->id,
                                                     is_internal_topic(name)};
    for (std::int32_t i = name == from.topic ? std::max(from.index, 0) : 0;
         i < std::ssize(topic->partitions); ++i) {
      if (room-- == 0) {
        response.next_cursor = {name, i};
        break;
      }
      const PartitionState& state = topic->partitions[i];
      const BrokerId last = state.last_known_leader;
      described.partitions.push_back(
          {describe(metadata, *topic, i), state.elr, last.known() ? BrokerIds{last} : BrokerIds{}});
    }
    if (!described.partitions.empty()) response.topics.push_back(std::move(described));
  }
  reply(response);
}

}  // namespace minikafka
