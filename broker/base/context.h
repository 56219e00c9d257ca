// What the parts of one broker share.
#pragma once

#include <set>

#include "broker/base/cluster_metadata.h"
#include "broker/base/config.h"
#include "broker/base/purgatory.h"
#include "common/protocol/controller.h"
#include "common/rpc/channel.h"
#include "common/runtime/disk.h"

namespace minikafka {

// Kafka's client ids, by which a scenario's proxy knows who is calling.
[[nodiscard]] inline Channel::Options broker_channel_options(std::string client_id) {
  return {.client_id = std::move(client_id), .reconnect = {2ms, 1s}};
}

// For requests to the controller that are worth repeating until they are answered.
class ControllerChannel {
 public:
  ControllerChannel(Runtime runtime, const NodeConfig& config)
      : clock_(runtime.clock),
        channel_(runtime, config.controller,
                 broker_channel_options(std::to_string(config.id.value))) {}

  // Fails only when `timeout` has run out.
  template <class Request>
  void call(const Request& request, Duration timeout,
            std::function<void(Result<typename Request::Response>)> on_response) {
    const Time deadline = clock_.now() + timeout;
    channel_.call(request, std::min<Duration>(timeout, 30s),
                  [=, this](Result<typename Request::Response> response) {
                    if (response || clock_.now() >= deadline) {
                      return on_response(std::move(response));
                    }
                    call(request, deadline - clock_.now(), on_response);
                  });
  }

 private:
  Clock& clock_;
  Channel channel_;
};

struct BrokerContext : Runtime {
  BrokerContext(Runtime runtime, Disk& folder, NodeConfig node_config)
      : Runtime(runtime),
        disk(folder),
        config(std::move(node_config)),
        controller(runtime, config),
        purgatory(runtime.clock) {}

  [[nodiscard]] MetadataFollower as_follower() const {
    return {config.id, cluster_id, {metadata.history}};
  }

  Disk& disk;
  const NodeConfig config;
  std::string cluster_id;
  BrokerEpoch epoch;         // None until the controller has registered this run of the broker.
  ClusterMetadata metadata;  // As far as this broker has heard.
  ControllerChannel controller;
  Purgatory purgatory;
  std::set<std::string> reasons_told;  // Why topics could not be created.
};

}  // namespace minikafka
