// How a coordinator forgets groups and offsets: by writing their keys with a null value.
#include "broker/coordinators/coordinator_events.h"
#include "broker/groups/group_coordinator.h"
#include "broker/groups/offset_expiry.h"

namespace minikafka {

ErrorCode GroupCoordinator::forget_offsets(const std::string& id, Entry& entry,
                                           const std::vector<TopicPartition>& partitions) {
  // One batch for all could be larger than the topic allows.
  for (const TopicPartition& partition : partitions) {
    const ErrorCode error = write(entry, {OffsetRecord{id, partition}});
    if (error != ErrorCode::none) return error;
  }
  return ErrorCode::none;
}

ErrorCode GroupCoordinator::forget_group(const std::string& id, bool expired) {
  Entry& entry = entry_for(id);
  const std::set<TopicPartition> partitions = entry.offsets.partitions();
  ErrorCode error = forget_offsets(id, entry, {partitions.begin(), partitions.end()});
  if (error == ErrorCode::none) error = write(entry, {GroupRecord{id}});
  if (error != ErrorCode::none) return error;
  broker_.events.emit(GroupDeleted{id, expired});
  entries_.erase(id);
  return ErrorCode::none;
}

void GroupCoordinator::remove(const std::string& id, const OnOutcome& reply) {
  // An offset that is still on its way would be missed, and would bring the group back.
  await_writes([this, id, reply](ErrorCode error) {
    if (error != ErrorCode::none) return reply(error);
    const Entry* entry = find(id);
    if (entry == nullptr) return reply(ErrorCode::group_id_not_found);
    if (entry->group.state() != GroupState::empty) return reply(ErrorCode::non_empty_group);
    if (entry->written_end > log_.replayed_end()) return remove(id, reply);
    error = forget_group(id, false);
    error == ErrorCode::none ? await_writes(reply) : reply(error);
  });
}

// A write that is refused is tried again at the next round.
void GroupCoordinator::expire_idle() {
  const Timestamp now = broker_.clock.wall_time();
  const std::int64_t retention_ms =
      broker_.config.settings.integer("offsets.retention.minutes") * 60'000;
  std::vector<std::string> unused;
  for (auto& [id, entry] : entries_) {
    if (entry.written_end > log_.replayed_end()) continue;  // It is more recent than it looks.
    std::vector<TopicPartition> expired;
    for (const auto& [partition, offset] : entry.offsets.committed()) {
      if (!entry.offsets.is_pending(partition) &&
          has_expired(offset, partition.topic, entry.group, entry.changed, retention_ms, now)) {
        expired.push_back(partition);
      }
    }
    if (forget_offsets(id, entry, expired) != ErrorCode::none) continue;
    if (entry.group.is_deserted() && expired.size() == entry.offsets.partitions().size()) {
      unused.push_back(id);
    }
    if (!expired.empty()) broker_.events.emit(OffsetsExpired{id, std::move(expired)});
  }
  for (const std::string& id : unused) std::ignore = forget_group(id, true);
}

// Offsets go with their topic. In a new one of the same name, they would skip its first records.
void GroupCoordinator::on_metadata() {
  if (!loaded()) return;
  const bool first_look = topics_.empty();  // The last coordinator may have left some undone.
  std::set<std::string> deleted;
  for (const auto& [name, id] : std::exchange(topics_, {})) {
    const TopicState* topic = broker_.metadata.topic(name);
    if (topic == nullptr || topic->id != id) deleted.insert(name);
  }
  for (const auto& [name, topic] : broker_.metadata.topics) topics_[name] = topic.id;
  if (deleted.empty() && !first_look) return;
  for (auto& [id, entry] : entries_) {
    std::vector<TopicPartition> gone;
    for (const TopicPartition& partition : entry.offsets.partitions()) {
      if (deleted.contains(partition.topic) || !topics_.contains(partition.topic)) {
        gone.push_back(partition);
      }
    }
    std::ignore = forget_offsets(id, entry, gone);
  }
}

}  // namespace minikafka
