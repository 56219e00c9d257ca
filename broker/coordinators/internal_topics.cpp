#include "broker/coordinators/internal_topics.h"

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

CreateTopicsRequest::Topic internal_topic(const Settings& settings, std::string_view topic) {
  const std::string prefix = topic == offsets_topic ? "offsets.topic." : "transaction.state.log.";
  CreateTopicsRequest::Topic wanted{std::string(topic)};
  wanted.partitions = static_cast<std::int32_t>(settings.integer(prefix + "num.partitions"));
  wanted.replication_factor =
      static_cast<std::int16_t>(settings.integer(prefix + "replication.factor"));
  wanted.configs = {{"cleanup.policy", "compact"},
                    {"segment.bytes", settings.text(prefix + "segment.bytes")}};
  if (topic == transactions_topic) {
    wanted.configs.push_back({"min.insync.replicas", settings.text(prefix + "min.isr")});
    wanted.configs.push_back({"unclean.leader.election.enable", "false"});
  }
  return wanted;
}

void request_internal_topic(BrokerContext& broker, std::string_view topic) {
  broker.controller.call(CreateTopicsRequest{{internal_topic(broker.config.settings, topic)}}, 1s,
                         [](const auto& /*response*/) {});
}

const BrokerRegistration* find_coordinator(BrokerContext& broker, std::string_view topic,
                                           std::string_view key) {
  const std::optional<TopicPartition> home = home_partition(broker.metadata, topic, key);
  if (home) return leader_of(broker.metadata, *home);
  request_internal_topic(broker, topic);
  return nullptr;
}

}  // namespace minikafka
