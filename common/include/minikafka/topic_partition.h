// The name of one partition.
#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace minikafka {

struct TopicPartition {
  std::string topic;
  std::int32_t index = 0;

  auto operator<=>(const TopicPartition&) const = default;
};

}  // namespace minikafka
