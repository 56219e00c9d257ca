// Lists of partitions, grouped by topic as messages carry them: building them, and reading them.
#pragma once

#include "common/base/result.h"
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

// One partition's part of a response. If the request failed, or the response leaves the partition
// out, an entry with only an error.
template <class Response>
[[nodiscard]] auto entry_for(const Result<Response>& response, const TopicPartition& partition) {
  typename decltype(decltype(Response::topics)::value_type::partitions)::value_type missing;
  missing.error = response ? ErrorCode::unknown_server_error : response.error();
  if (!response) return missing;
  for (const auto& topic : response->topics) {
    if (topic.name != partition.topic) continue;
    for (const auto& entry : topic.partitions) {
      if (entry.index == partition.index) return entry;
    }
  }
  return missing;
}

// The first error anywhere in a response. OPERATION_NOT_ATTEMPTED only says that another partition
// failed, so that one's error counts.
template <class Response>
[[nodiscard]] ErrorCode error_in(const Response& response) {
  ErrorCode found = ErrorCode::none;
  const auto consider = [&](ErrorCode error) {
    const bool open = found == ErrorCode::none || found == ErrorCode::operation_not_attempted;
    if (open && error != ErrorCode::none) found = error;
  };
  if constexpr (requires { response.error; }) consider(response.error);
  if constexpr (requires { response.groups[0].error; }) {
    for (const auto& group : response.groups) consider(group.error);
  }
  if constexpr (requires { response.topics; }) {
    for (const auto& topic : response.topics) {
      for (const auto& partition : topic.partitions) consider(partition.error);
    }
  }
  return found;
}

}  // namespace minikafka
