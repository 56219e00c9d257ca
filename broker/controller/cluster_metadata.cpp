#include "broker/controller/cluster_metadata.h"

#include "common/base/result.h"
#include "common/protocol/codec.h"
#include "common/records/record.h"

namespace minikafka {

MK_INSTANTIATE_CODEC(MetadataChange);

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
}

const BrokerRegistration* ClusterMetadata::broker(BrokerId id) const {
  const auto found = brokers.find(id);
  return found == brokers.end() ? nullptr : &found->second;
}

const TopicState* ClusterMetadata::topic(std::string_view name) const {
  const auto found = topics.find(name);
  return found == topics.end() ? nullptr : &found->second;
}

const PartitionState* ClusterMetadata::partition(const TopicPartition& name) const {
  const TopicState* state = topic(name.topic);
  if (state == nullptr || name.index < 0 || name.index >= std::ssize(state->partitions)) {
    return nullptr;
  }
  return &state->partitions[name.index];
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
