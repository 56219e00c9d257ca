#include "broker/coordinators/internal_topics.h"

#include "broker/coordinators/auto_creation.h"

namespace minikafka {

std::optional<TopicPartition> home_partition(const ClusterMetadata& metadata,
                                             std::string_view topic, std::string_view key) {
  const TopicState* state = metadata.topic(topic);
  if (state == nullptr) return std::nullopt;
  return TopicPartition{std::string(topic), coordinator_partition(key, state->partitions.size())};
}

const BrokerRegistration* leader_of(const ClusterMetadata& metadata,
                                    const TopicPartition& partition) {
  const PartitionState* state = metadata.partition(partition);
  return state == nullptr ? nullptr : metadata.broker(state->leader);
}

const BrokerRegistration* find_coordinator(BrokerContext& broker, std::string_view topic,
                                           std::string_view key) {
  const std::optional<TopicPartition> home = home_partition(broker.metadata, topic, key);
  if (home) return leader_of(broker.metadata, *home);
  auto_create(broker, {std::string(topic)});
  return nullptr;
}

}  // namespace minikafka
