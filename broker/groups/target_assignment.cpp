#include "broker/groups/target_assignment.h"

#include "common/assignors/range_assignor.h"
#include "common/assignors/uniform_assignor.h"
#include "common/runtime/random.h"

namespace minikafka {
namespace {

PartitionCounts topics_read_by(const StoredConsumerGroup& group, const ClusterMetadata& metadata) {
  PartitionCounts counts;
  for (const auto& [id, member] : group.members) {
    for (const std::string& name : member.topics) {
      if (const TopicState* topic = metadata.topic(name)) counts[name] = topic->partitions.size();
    }
  }
  return counts;
}

}  // namespace

std::string chosen_assignor(const StoredConsumerGroup& group) {
  const auto votes = [&group](std::string_view assignor) {
    return std::ranges::count_if(
        group.members, [&](const auto& entry) { return entry.second.assignor == assignor; });
  };
  return std::string(std::ranges::max(server_assignors, {}, votes));
}

std::int64_t hash_of_topics(const StoredConsumerGroup& group, const ClusterMetadata& metadata) {
  std::uint64_t hash = 0;
  for (const auto& [name, count] : topics_read_by(group, metadata)) {
    hash = Random(hash + count).next();
    for (const std::uint8_t byte : metadata.topic(name)->id) hash = Random(hash + byte).next();
  }
  return static_cast<std::int64_t>(hash);
}

void compute_targets(StoredConsumerGroup& group, const ClusterMetadata& metadata) {
  Subscriptions members;
  InstanceIds instances;
  Assignments last;
  for (const auto& [id, member] : group.members) {
    members[id] = member.topics;
    if (member.instance_id) instances[id] = *member.instance_id;
    last[id] = partitions_named(member.target, metadata);
  }
  const PartitionCounts topics = topics_read_by(group, metadata);
  const Assignments targets = chosen_assignor(group) == "range"
                                  ? assign_ranges(members, topics, instances)
                                  : assign_uniformly(members, topics, last);
  for (auto& [id, member] : group.members) member.target = ids_of(targets.at(id), metadata);
  group.target_epoch = group.epoch;
}

std::vector<TopicPartition> partitions_named(const PartitionIds& ids,
                                             const ClusterMetadata& metadata) {
  std::vector<TopicPartition> partitions;
  for (const auto& [topic, index] : ids) {
    const auto name = metadata.topic_names.find(topic);
    if (name == metadata.topic_names.end() || metadata.was_deleted(name->second, topic)) continue;
    partitions.push_back({name->second, index});
  }
  std::ranges::sort(partitions);
  return partitions;
}

PartitionIds ids_of(const std::vector<TopicPartition>& partitions,
                    const ClusterMetadata& metadata) {
  PartitionIds ids;
  for (const auto& [topic, index] : partitions) ids.insert({metadata.topic(topic)->id, index});
  return ids;
}

}  // namespace minikafka
