// The one request of a scenario's payment service. It is no part of Kafka, but travels in Kafka's
// frames, so that the same faults can reach it.
#pragma once

#include "common/protocol/message.h"

namespace minikafka {

struct ChargeRequest {
  static constexpr Api api{.key = 9000, .name = "charge", .versions = {0, 0}, .first_flexible = 0};
  struct Response {
    std::int64_t balance = 0;

    static void fields(auto& self, auto& field) { field("balance", self.balance); }
  };

  std::string account;
  std::string order;
  NullableString idempotency_key;

  static void fields(auto& self, auto& field) {
    field("account", self.account);
    field("order", self.order);
    field("idempotency_key", self.idempotency_key);
  }
};

}  // namespace minikafka
