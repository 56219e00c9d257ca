// Topics that a broker creates because a client needs them: internal ones, and unknown ones.
// In Kafka: AutoTopicCreationManager.
#pragma once

#include "broker/context.h"

namespace minikafka {

// Asks the controller, and does not wait. It refuses while there are fewer brokers than replicas.
void auto_create(BrokerContext& broker, const std::vector<std::string>& topics);

}  // namespace minikafka
