// The settings that every kind of client has.
#pragma once

#include "common/rpc/backoff.h"
#include "common/runtime/network.h"
#include "common/settings/settings.h"

namespace minikafka {

struct ClientConfig {
  // Throws InputError. bootstrap.servers may be missing until the client is made.
  explicit ClientConfig(const Settings& settings)
      : client_id(settings.is_given("client.id") ? settings.text("client.id") : "minikafka"),
        request_timeout(settings.millis("request.timeout.ms")),
        retry_backoff{settings.millis("retry.backoff.ms"), settings.millis("retry.backoff.max.ms")},
        reconnect_backoff{settings.millis("reconnect.backoff.ms"),
                          settings.millis("reconnect.backoff.max.ms")},
        metadata_max_age(settings.millis("metadata.max.age.ms")) {
    if (settings.is_given("bootstrap.servers")) {
      bootstrap_servers = parse_addresses(settings.text("bootstrap.servers"));
    }
  }

  std::vector<Address> bootstrap_servers;
  std::string client_id;
  Duration request_timeout;
  Backoff retry_backoff;
  Backoff reconnect_backoff;
  Duration metadata_max_age;
};

}  // namespace minikafka
