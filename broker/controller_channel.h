// A broker's line to the controller, for requests that are worth repeating until they are answered.
#pragma once

#include "broker/config.h"
#include "common/rpc/channel.h"

namespace minikafka {

// Kafka's client ids, by which a scenario's proxy knows who is calling.
[[nodiscard]] inline Channel::Options broker_channel_options(std::string client_id) {
  return {.client_id = std::move(client_id), .reconnect = {2ms, 1s}};
}

class ControllerChannel {
 public:
  ControllerChannel(Runtime runtime, const NodeConfig& config)
      : clock_(runtime.clock),
        channel_(runtime, config.controller,
                 broker_channel_options(std::to_string(config.id.value))) {}

  // Fails only when `patience` has run out.
  template <class Request>
  void call(const Request& request, Duration patience,
            std::function<void(Result<typename Request::Response>)> on_response) {
    const Time deadline = clock_.now() + patience;
    channel_.call(request, std::min<Duration>(patience, 30s),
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

}  // namespace minikafka
