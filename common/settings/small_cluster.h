// Kafka's defaults would leave a cluster of fewer than three brokers without coordinators, since
// their internal topics could not be created. Those that we launch whole get by with what they
// have.
#pragma once

#include "common/settings/settings.h"

namespace minikafka {

// `given`, and lower values for the defaults that ask for more brokers than there are.
[[nodiscard]] inline KeyValues fitted_to_brokers(int brokers, KeyValues given) {
  for (const char* name :
       {"offsets.topic.replication.factor", "transaction.state.log.replication.factor",
        "transaction.state.log.min.isr"}) {
    if (brokers < Settings(Scope::broker).integer(name)) {
      given.try_emplace(name, std::to_string(brokers));
    }
  }
  return given;
}

}  // namespace minikafka
