// One connection to each broker, this one included, for one purpose.
#pragma once

#include "broker/context.h"

namespace minikafka {

class Peers {
 public:
  Peers(Runtime runtime, std::string client_id)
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
