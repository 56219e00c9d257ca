// Where the partitions of __consumer_offsets and __transaction_state are, and how a broker has
// these and other topics created when a client first needs them.
//
// In Kafka: AutoTopicCreationManager, KafkaApis.getCoordinator.
#pragma once

#include "broker/base/context.h"
#include "broker/base/topic_name.h"
#include "broker/coordinators/coordinator_events.h"
#include "common/protocol/coordination.h"

namespace minikafka {

inline std::string setting_prefix(std::string_view internal_topic) {
  return internal_topic == offsets_topic ? "offsets.topic." : "transaction.state.log.";
}

inline CreateTopicsRequest::Topic wanted_topic(const Settings& settings, const std::string& name) {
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
inline void tell_refusal(BrokerContext& broker, TopicNotCreated refusal) {
  if (refusal.error == ErrorCode::invalid_replication_factor) {
    const std::string prefix =
        is_internal_topic(refusal.topic) ? setting_prefix(refusal.topic) : "default.";
    refusal.reason += "; see " + prefix + "replication.factor";
  }
  if (broker.reasons_told.insert(refusal.reason).second) broker.events.emit(std::move(refusal));
}

// Asks the controller, and does not wait. It refuses while there are fewer brokers than replicas.
inline void auto_create(BrokerContext& broker, const std::vector<std::string>& topics) {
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

// The partition that holds a group or a transactional id. Nothing until the topic exists.
[[nodiscard]] inline std::optional<TopicPartition> home_partition(const ClusterMetadata& metadata,
                                                                  std::string_view topic,
                                                                  std::string_view key) {
  const TopicState* state = metadata.topic(topic);
  if (state == nullptr) return std::nullopt;
  return TopicPartition{std::string(topic), coordinator_partition(key, state->partitions.size())};
}

// Null while the partition has no leader.
[[nodiscard]] inline const BrokerRegistration* leader_of(const ClusterMetadata& metadata,
                                                         const TopicPartition& partition) {
  const PartitionState* state = metadata.partition(partition);
  return state == nullptr ? nullptr : metadata.broker(state->leader);
}

// Null if there is none just now. The first call has the topic created.
[[nodiscard]] inline const BrokerRegistration* find_coordinator(BrokerContext& broker,
                                                                std::string_view topic,
                                                                std::string_view key) {
  const std::optional<TopicPartition> home = home_partition(broker.metadata, topic, key);
  if (home) return leader_of(broker.metadata, *home);
  auto_create(broker, {std::string(topic)});
  return nullptr;
}

// One connection to each broker, this one included, for one purpose.
class BrokerChannels {
 public:
  BrokerChannels(Runtime runtime, std::string client_id)
      : runtime_(runtime), client_id_(std::move(client_id)) {}

  // Channels are never dropped, so every call gets its answer, even from a broker that has moved.
  [[nodiscard]] Channel& channel_to(const BrokerRegistration& broker) {
    const Address address{broker.host, static_cast<std::uint16_t>(broker.port)};
    return channels_.try_emplace(address, runtime_, address, broker_channel_options(client_id_))
        .first->second;
  }

 private:
  Runtime runtime_;
  std::string client_id_;
  std::map<Address, Channel> channels_;
};

}  // namespace minikafka
