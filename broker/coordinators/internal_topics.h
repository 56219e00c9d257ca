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

// Asks the controller, and does not wait. It refuses while there are fewer brokers than replicas.
void auto_create(BrokerContext& broker, const std::vector<std::string>& topics);

// The partition that holds a group or a transactional id. Nothing until the topic exists.
[[nodiscard]] std::optional<TopicPartition> home_partition(const ClusterMetadata& metadata,
                                                           std::string_view topic,
                                                           std::string_view key);

// Null while the partition has no leader.
[[nodiscard]] const BrokerRegistration* leader_of(const ClusterMetadata& metadata,
                                                  const TopicPartition& partition);

// Null if there is none just now. The first call has the topic created.
[[nodiscard]] const BrokerRegistration* find_coordinator(BrokerContext& broker,
                                                         std::string_view topic,
                                                         std::string_view key);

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
