// The APIs that a script can name and a view can show: Kafka's, and one of our own.
#pragma once

#include "common/base/lists.h"
#include "common/protocol/message.h"

namespace minikafka {

// The one request of a payment service. It is no part of Kafka, but it travels in Kafka's frames,
// so that the same faults can reach it.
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

[[nodiscard]] const std::vector<Api>& all_apis();
[[nodiscard]] const Api* find_api(std::int16_t key);

enum class Direction : std::uint8_t { request, response };

// A message, or a part of one, for people to read. A struct or a batch has members, and no text.
struct Field {
  std::string name;
  std::string text;
  std::vector<Field> members;

  // A struct's plain fields share a line, and the structs inside it follow, indented.
  [[nodiscard]] Texts lines() const;
};

// Its text says why not, if the frame cannot be read.
[[nodiscard]] Field describe_frame(BytesView frame, Direction direction, std::int16_t api_key,
                                   Version version);

}  // namespace minikafka
