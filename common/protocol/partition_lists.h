// Lists of partitions, and of one error for each, as the coordinators' messages carry them.
#pragma once

#include "common/protocol/message.h"

namespace minikafka {

using PartitionList = std::vector<Topic<std::int32_t>>;

// `partitions` is any range of TopicPartition, sorted by topic.
[[nodiscard]] PartitionList by_topic(const auto& partitions) {
  PartitionList topics;
  for (const TopicPartition& partition : partitions) {
    add_partition(topics, partition.topic, partition.index);
  }
  return topics;
}

[[nodiscard]] inline std::vector<TopicPartition> flatten(const PartitionList& topics) {
  std::vector<TopicPartition> partitions;
  for (const auto& topic : topics) {
    for (const std::int32_t index : topic.partitions) partitions.push_back({topic.name, index});
  }
  return partitions;
}

struct PartitionOutcome {
  std::int32_t index = 0;
  ErrorCode error = ErrorCode::none;

  static void fields(auto& self, auto& field) {
    field("index", self.index);
    field("error", self.error);
  }
};
using PartitionOutcomes = std::vector<Topic<PartitionOutcome>>;

}  // namespace minikafka
