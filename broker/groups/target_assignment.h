// target_assignment.h: which partitions should each member have in the end, under KIP-848?
//
// The answer is outdated when a member comes or goes, or a topic does, or a topic grows. Each of
// these raises the group's epoch, and the next heartbeat has the targets computed again.
//
// In Kafka: TargetAssignmentBuilder, ModernGroup.computeMetadataHash.
#pragma once

#include "broker/base/cluster_metadata.h"
#include "common/records/consumer_group_records.h"

namespace minikafka {

constexpr std::array<std::string_view, 2> server_assignors{"uniform", "range"};

// The one that most members ask for, or else the first.
[[nodiscard]] std::string chosen_assignor(const StoredConsumerGroup& group);
// It changes when a topic that the group reads is made, deleted or given more partitions.
[[nodiscard]] std::int64_t hash_of_topics(const StoredConsumerGroup& group,
                                          const ClusterMetadata& metadata);
// Gives every member its target for the group's epoch.
void compute_targets(StoredConsumerGroup& group, const ClusterMetadata& metadata);

// Sorted by name. It leaves out the partitions of a topic that has been deleted.
[[nodiscard]] std::vector<TopicPartition> partitions_named(const PartitionIds& ids,
                                                           const ClusterMetadata& metadata);
// Their topics must exist.
[[nodiscard]] PartitionIds ids_of(const std::vector<TopicPartition>& partitions,
                                  const ClusterMetadata& metadata);

}  // namespace minikafka
