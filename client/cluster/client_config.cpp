#include "client/cluster/client_config.h"

namespace minikafka {

ClientConfig::ClientConfig(const Settings& settings)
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

}  // namespace minikafka
