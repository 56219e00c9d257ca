#include "broker/coordinators/internal_topics.h"

namespace minikafka {
namespace {

std::string setting_prefix(std::string_view internal_topic) {
  return internal_topic == offsets_topic ? "offsets.topic." : "transaction.state.log.";
}

CreateTopicsRequest::Topic wanted_topic(const Settings& settings, const std::string& name) {
  if (!is_internal_topic(name)) {
    // What this broker was not given is left to the controller's defaults.
    const auto own = [&](std::string_view setting) {
      return settings.is_given(setting) ? settings.integer(setting) : -1;
    };
    return {name, static_cast<std::int32_t>(own("num.partitions")),
            static_cast<std::int16_t>(own("default.replication.factor"))};
  }
  const std::string prefix = setting_prefix(name);
  CreateTopicsRequest::Topic wanted{
      name, static_cast<std::int32_t>(settings.integer(prefix + "num.partitions")),
      static_cast<std::int16_t>(settings.integer(prefix + "replication.factor"))};
  wanted.configs = {{"cleanup.policy", "compact"},
                    {"segment.bytes", settings.text(prefix + "segment.bytes")}};
  if (name == transactions_topic) {
    wanted.configs.push_back({"min.insync.replicas", settings.text(prefix + "min.isr")});
    wanted.configs.push_back({"unclean.leader.election.enable", "false"});
  }
  return wanted;
}

// The client hears only "not yet", and asks again and again. So the broker gives each reason once.
void tell_refusal(BrokerContext& broker, TopicNotCreated refusal) {
  if (refusal.error == ErrorCode::invalid_replication_factor) {
    const std::string prefix =
        is_internal_topic(refusal.topic) ? setting_prefix(refusal.topic) : "default.";
    refusal.reason += "; see " + prefix + "replication.factor";
  }
  if (broker.reasons_told.insert(refusal.reason).second) broker.events.emit(std::move(refusal));
}

}  // namespace

void auto_create(BrokerContext& broker, const std::vector<std::string>& topics) {
  CreateTopicsRequest request;
  for (const std::string& name : topics) {
    request.topics.push_back(wanted_topic(broker.config.settings, name));
  }
  broker.controller.call(request, 1s, [&broker](const auto& response) {
    if (!response) return;
    for (const TopicResult& topic : response->topics) {
      if (topic.error == ErrorCode::none || topic.error == ErrorCode::topic_already_exists) {
        continue;
      }
      tell_refusal(broker, {topic.name, topic.error, topic.message.value_or("")});
    }
  });
}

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
