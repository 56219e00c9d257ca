// payment_client.h: what should a caller do when no answer comes?
//
// A lost request and a lost reply look alike, so it can only ask again. The service can tell a
// repeat from a new order only if both attempts carry the same key, also across a crash of the
// caller. So the key has to come from the record, and not from the attempt.
//
// Lesson: double-charge.
#pragma once

#include "common/rpc/channel.h"
#include "minikafka/types.h"

namespace minikafka {

class PaymentClient {
 public:
  enum class Key : std::uint8_t { none, stable, fresh };
  struct Options {
    std::string caller;
    std::string service;
    Address address;
    Key key = Key::none;
    Duration timeout{};
  };

  PaymentClient(Runtime runtime, Options options)
      : runtime_(runtime), options_(std::move(options)) {}

  // Asks until the service has said yes.
  void charge(const ConsumerRecord& order, const Task& on_charged, bool again = false);

 private:
  [[nodiscard]] NullableString key_for(const ConsumerRecord& order);

  Runtime runtime_;
  Options options_;
  Channel channel_{runtime_, options_.address, {.client_id = options_.caller}};
  Timer backoff_{runtime_.clock};
};

}  // namespace minikafka
