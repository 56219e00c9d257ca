// The settings that every kind of client has.
#pragma once

#include "common/rpc/backoff.h"
#include "common/runtime/network.h"
#include "common/settings/settings.h"

namespace minikafka {

struct ClientConfig {
  // Throws InputError. bootstrap.servers may be missing until the client is made.
  explicit ClientConfig(const Settings& settings);

  std::vector<Address> bootstrap_servers;
  std::string client_id;
  Duration request_timeout;
  Backoff retry_backoff;
  Backoff reconnect_backoff;
  Duration metadata_max_age;
};

}  // namespace minikafka
