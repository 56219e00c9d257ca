#include "broker/base/cluster_metadata.h"

#include <ranges>

#include "common/base/result.h"
#include "common/protocol/codec.h"
#include "common/records/record.h"

namespace minikafka {

MK_INSTANTIATE_CODEC(MetadataChange);

// A batch holds one record, and that record is one decision.
std::vector<MetadataChange> ClusterMetadata::replay(BytesView batches) {
  std::vector<MetadataChange> changes;
  for (const Batch batch : split_batches(batches)) {
    RecordReader records(batch);
    const RecordView* record = records.next();
    auto change = from_bytes<MetadataChange>(record == nullptr ? "" : record->value.value_or(""));
    if (!change) {
      throw DiskError("cannot read the controller's log at offset " + std::to_string(end.value));
    }
    apply(changes.emplace_back(std::move(*change)));
    end = batch.end_offset();
    Writer(history).integer(batch.max_timestamp());
  }
  return changes;
}

void ClusterMetadata::apply(const MetadataChange& change) {
  for (const BrokerRegistration& registration : change.brokers) {
    brokers[registration.id] = registration;
  }
  for (const MetadataChange::Topic& changed : change.topics) {
    TopicState& state = topics[changed.name];
    state.id = changed.id;
    topic_names[changed.id] = changed.name;
    state.configs.clear();
    for (const auto& [name, value] : changed.configs) state.configs[name] = value.value_or("");
  }
  for (const auto& [name, state] : change.partitions) {
    std::vector<PartitionState>& partitions = topics[name.topic].partitions;
    if (name.index >= std::ssize(partitions)) partitions.resize(name.index + 1);
    partitions.at(name.index) = state;
  }
  for (const std::string& name : change.deleted_topics) topics.erase(name);
  if (change.next_producer_id.known()) next_producer_id = change.next_producer_id;
  if (change.min_insync_replicas) controllers_min_insync_replicas = *change.min_insync_replicas;
  transaction_version = change.transaction_version.value_or(transaction_version);
}

const BrokerRegistration* ClusterMetadata::broker(BrokerId id) const {
  const auto found = brokers.find(id);
  return found == brokers.end() ? nullptr : &found->second;
}

const TopicState* ClusterMetadata::topic(std::string_view name) const {
  const auto found = topics.find(name);
  return found == topics.end() ? nullptr : &found->second;
}

const PartitionState* ClusterMetadata::partition(PartitionKey name) const {
  const TopicState* state = topic(name.topic);
  if (state == nullptr || name.index < 0 || name.index >= std::ssize(state->partitions)) {
    return nullptr;
  }
  return &state->partitions[name.index];
}

bool ClusterMetadata::has_heard_of(const std::string& name, const Uuid& id) const {
  return id == Uuid{} ? contains(std::views::values(topic_names), name) : topic_names.contains(id);
}

// Not to be listed is not enough: this copy of the controller's log may be older than the topic.
bool ClusterMetadata::was_deleted(const std::string& name, const Uuid& id) const {
  const TopicState* living = topic(name);
  if (id == Uuid{}) return living == nullptr && has_heard_of(name, id);
  const bool was_this_topic = topic_names.contains(id) && topic_names.at(id) == name;
  return was_this_topic && (living == nullptr || living->id != id);
}

Settings ClusterMetadata::with_cluster_defaults(Settings node) const {
  std::int32_t highest = controllers_min_insync_replicas;
  for (const auto& [id, registration] : brokers) {
    highest = std::max(highest, registration.min_insync_replicas.value_or(1));
  }
  if (highest > node.integer("min.insync.replicas")) {
    node.set("min.insync.replicas", std::to_string(highest));
  }
  return node;
}

bool ClusterMetadata::is_active(BrokerId id) const {
  return broker(id) != nullptr && broker(id)->active();
}

BrokerIds ClusterMetadata::active_brokers() const {
  BrokerIds active;
  for (const auto& [id, registration] : brokers) {
    if (registration.active()) active.push_back(id);
  }
  return active;
}

}  // namespace minikafka
