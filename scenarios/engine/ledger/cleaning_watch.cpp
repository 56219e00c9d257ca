#include "scenarios/engine/ledger/cleaning_watch.h"

namespace minikafka {

bool CleaningWatch::may_be_cleaned(const TopicConfig& config) {
  const Duration by_default = Settings(Scope::topic).millis("retention.ms");
  const bool ages = config.retention_age >= 0ms && config.retention_age < by_default;
  return ages || config.retention_bytes >= 0 || config.compact;
}

void CleaningWatch::watch(const std::string& topic, const TopicConfig& config) {
  if (may_be_cleaned(config)) topics_.insert(topic);
}

void CleaningWatch::look() {
  if (topics_.empty() || stage_.clock().now() < next_look_) return;
  if (seen_.is_new(stage_.revision())) look_now();
}

void CleaningWatch::look_now() {
  constexpr std::int64_t files_per_millisecond = 32;
  std::int64_t files = 0;
  for (const std::string& topic : topics_) {
    for (TopicPartition name{topic, 0};
         const PartitionState* state = stage_.decisions().partition(name); ++name.index) {
      look_at(name, *state);
      for (const auto& [broker, log] : partitions_[name].logs) files += log.segment_count();
    }
  }
  next_look_ = stage_.clock().now() + files / files_per_millisecond * 1ms;
}

void CleaningWatch::look_at(const TopicPartition& partition, const PartitionState& state) {
  Watched& watched = partitions_[partition];
  const bool same_epoch = std::exchange(watched.epoch, state.leader_epoch) == state.leader_epoch;
  if (state.leader.known()) watched.leader = state.leader;
  if (!watched.leader.known()) return;

  ReplicaLog& leader = watched.logs[watched.leader];
  const RecordList led = leader.refresh(stage_.disk(watched.leader), partition);
  for (const ListedRecord& record : led.records()) {
    if (same_epoch) note(partition, record, leader);
  }
  // Each replica cleans its own log. A follower may do so first, and then be elected.
  for (const BrokerId broker : without(state.replicas, watched.leader)) {
    ReplicaLog& follower = watched.logs[broker];
    const RecordList followed = follower.refresh(stage_.disk(broker), partition);
    for (const ListedRecord& record : followed.records()) {
      const ListedRecord* same = leader.data().at(record.offset);
      if (same_epoch && same != nullptr && same->epoch == record.epoch) {
        note(partition, *same, follower);
      }
    }
  }
}

void CleaningWatch::note(const TopicPartition& partition, const ListedRecord& record,
                         const ReplicaLog& log) {
  if (record.offset >= log.end() || log.data().at(record.offset) != nullptr) return;
  std::vector<CleanedRecord>& copies = cleaned_[{partition.topic, record.label}];
  std::erase_if(copies, [&](const CleanedRecord& copy) {
    return copy.partition == partition && copy.offset == record.offset;
  });
  copies.push_back({record, partition, record.offset >= log.start()});
}

const std::vector<CleanedRecord>& CleaningWatch::cleaned(const std::string& topic,
                                                         const std::string& label) const {
  static const std::vector<CleanedRecord> none;
  if (cleaned_.empty()) return none;
  const auto found = cleaned_.find({topic, label});
  return found != cleaned_.end() ? found->second : none;
}

}  // namespace minikafka
