// Lets fmt print our types: numbers as numbers, a partition as orders/0, an error by its name.
//
// The work is done in format.cpp. Here, it would be compiled again for each file that prints.
#pragma once

#include <fmt/format.h>

#include "common/base/types.h"
#include "minikafka/error_code.h"

namespace minikafka {

struct NumberFormatter : fmt::formatter<std::int64_t> {
  fmt::format_context::iterator write(std::int64_t number, fmt::format_context& out) const;
};

// "1,2,3", or "none".
[[nodiscard]] std::string comma_list(const BrokerIds& brokers);

}  // namespace minikafka

template <class Meaning, class Integer>
struct fmt::formatter<minikafka::Number<Meaning, Integer>> : minikafka::NumberFormatter {
  auto format(minikafka::Number<Meaning, Integer> number, format_context& out) const {
    return this->write(number.value, out);
  }
};

template <>
struct fmt::formatter<minikafka::TopicPartition> : fmt::formatter<fmt::string_view> {
  format_context::iterator format(const minikafka::TopicPartition& partition,
                                  format_context& out) const;
};

template <>
struct fmt::formatter<minikafka::ErrorCode> : fmt::formatter<fmt::string_view> {
  format_context::iterator format(minikafka::ErrorCode error, format_context& out) const;
};
