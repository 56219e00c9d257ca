#include "common/base/format.h"

namespace minikafka {

fmt::format_context::iterator NumberFormatter::write(std::int64_t number,
                                                     fmt::format_context& out) const {
  return format(number, out);
}

std::string comma_list(const BrokerIds& brokers) {
  std::string list;
  for (const BrokerId broker : brokers) {
    list += (list.empty() ? "" : ",") + std::to_string(broker.value);
  }
  return list.empty() ? "none" : list;
}

}  // namespace minikafka

fmt::format_context::iterator fmt::formatter<minikafka::TopicPartition>::format(
    const minikafka::TopicPartition& partition, format_context& out) const {
  const std::string text = partition.topic + "/" + std::to_string(partition.index);
  return formatter<fmt::string_view>::format(text, out);
}

fmt::format_context::iterator fmt::formatter<minikafka::ErrorCode>::format(
    minikafka::ErrorCode error, format_context& out) const {
  return formatter<fmt::string_view>::format(minikafka::error_name(error), out);
}
