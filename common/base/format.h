// Lets fmt print our types: numbers as numbers, a partition as orders/0, an error by its name.
#pragma once

#include <fmt/format.h>

#include "common/base/types.h"
#include "minikafka/error_code.h"

template <class Meaning, class Integer>
struct fmt::formatter<minikafka::Number<Meaning, Integer>> : fmt::formatter<std::int64_t> {
  auto format(minikafka::Number<Meaning, Integer> number, format_context& out) const {
    return formatter<std::int64_t>::format(number.value, out);
  }
};

template <>
struct fmt::formatter<minikafka::TopicPartition> : fmt::formatter<fmt::string_view> {
  auto format(const minikafka::TopicPartition& partition, format_context& out) const {
    const std::string text = partition.topic + "/" + std::to_string(partition.index);
    return formatter<fmt::string_view>::format(text, out);
  }
};

template <>
struct fmt::formatter<minikafka::ErrorCode> : fmt::formatter<fmt::string_view> {
  auto format(minikafka::ErrorCode error, format_context& out) const {
    return formatter<fmt::string_view>::format(minikafka::error_name(error), out);
  }
};

namespace minikafka {

// "1,2,3", or "none".
[[nodiscard]] inline std::string comma_list(const BrokerIds& brokers) {
  std::string list;
  for (const BrokerId broker : brokers) {
    list += (list.empty() ? "" : ",") + std::to_string(broker.value);
  }
  return list.empty() ? "none" : list;
}

}  // namespace minikafka
