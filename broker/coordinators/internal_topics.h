// __consumer_offsets and __transaction_state: who leads what.
// In Kafka: KafkaApis.getCoordinator.
#pragma once

#include "broker/context.h"
#include "common/protocol/coordination.h"

namespace minikafka {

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

}  // namespace minikafka
