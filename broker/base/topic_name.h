// What a topic may be called. The name becomes a folder's, so it must not hold a path.
#pragma once

#include "common/protocol/coordination.h"

namespace minikafka {

constexpr std::string_view metadata_topic = "__cluster_metadata";

// Why the name is refused, or nothing if it is fine. In Kafka: Topic.validate.
[[nodiscard]] inline std::string topic_name_problem(std::string_view name) {
  constexpr std::string_view legal =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
  if (name.empty()) return "a topic's name cannot be empty";
  if (name == "." || name == "..") return "a topic's name cannot be . or ..";
  if (name.size() > 249) return "a topic's name has at most 249 characters";
  if (name.find_first_not_of(legal) != std::string_view::npos) {
    return "a topic's name may hold only ASCII letters, digits, '.', '_' and '-'";
  }
  return "";
}

// Topics that the brokers keep for themselves. Clients may read them, but not write.
[[nodiscard]] inline bool is_internal_topic(std::string_view name) {
  return name == offsets_topic || name == transactions_topic;
}

}  // namespace minikafka
