// What consumers put in the opaque bytes of JoinGroup and SyncGroup. The coordinator only passes
// them on: it is one of the members, the group's leader, that shares out the partitions.
#pragma once

#include "common/protocol/partition_lists.h"

namespace minikafka {

constexpr std::string_view consumer_protocol_type = "consumer";

// These write version 0 and read any: later versions only add fields at the end.
[[nodiscard]] Blob encode_subscription(const std::vector<std::string>& topics);
[[nodiscard]] std::optional<std::vector<std::string>> decode_subscription(const Blob& metadata);

[[nodiscard]] Blob encode_assignment(const std::vector<TopicPartition>& partitions);
// No bytes at all are an empty assignment.
[[nodiscard]] std::optional<std::vector<TopicPartition>> decode_assignment(const Blob& assignment);

}  // namespace minikafka
