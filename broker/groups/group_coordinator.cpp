// group_coordinator.cpp: what a group stores, and when a member hears of it.
//
// A commit of offsets:
//
//   consumer              coordinator                    __consumer_offsets
//      | -- OffsetCommit ----> | (1) is it a member of this generation?
//      |                       | -- one batch, a record for each partition --> |   (2)
//      |                       | <-- replicated ------------------------------ |   (3) it counts
//      | <-- success --------- |
//
// If the coordinator dies between (2) and (3), the consumer gets an error, and the offset may be
// stored all the same. In a transaction, (3) only makes it pending: the marker makes it count.
//
// Membership is different. A classic Group changes in memory first, and is stored only when an
// assignment is ready, a static member is replaced, or the last member has gone. A new coordinator
// starts from the last stored generation, so a rebalance that was under way starts again. A
// ConsumerGroup stores every change. group_protocols.cpp says how a group passes from one kind to
// the other.
//
// Invariant: no member gets an assignment or a commit's success that a new coordinator would lack.
// In Kafka:  GroupCoordinatorShard, OffsetMetadataManager.
// Lessons:   commit-order, slow-consumer.
#include "broker/groups/group_coordinator.h"

#include "broker/coordinators/coordinator_events.h"
#include "broker/groups/offset_expiry.h"

namespace minikafka {

GroupCoordinator::Entry::Entry(const std::string& id, BrokerContext& broker)
    : group(id, broker.events, broker.config.settings.millis("group.initial.rebalance.delay.ms")),
      timer(broker.clock) {}

GroupCoordinator::GroupCoordinator(BrokerContext& broker, Replica& replica)
    : broker_(broker),
      log_(broker, replica, *this),
      write_timeout_(broker.config.settings.millis("offsets.commit.timeout.ms")),
      expiry_timer_(broker.clock) {}

const GroupCoordinator::Entry* GroupCoordinator::find(const std::string& id) const {
  const auto found = entries_.find(id);
  return found == entries_.end() ? nullptr : &found->second;
}

GroupCoordinator::Entry& GroupCoordinator::entry_for(const std::string& id) {
  return entries_.try_emplace(id, id, broker_).first->second;
}

// A Group has no clock and no log. After each call it says what to store, and when to be called
// again.
void GroupCoordinator::with_group(const std::string& id,
                                  const std::function<void(Group&, Time now)>& act) {
  Entry& entry = entry_for(id);
  const Time now = broker_.clock.now();
  act(entry.group, now);
  if (std::optional<StoredGroup> stored = entry.group.take_unstored()) {
    store(id, entry, std::move(*stored));
  }
  if (const std::optional<Time> deadline = entry.group.next_deadline()) {
    entry.timer.start_no_later_than(std::max(*deadline - now, 0us), [this, id] {
      with_group(id, [](Group& group, Time then) { group.on_time(then); });
    });
  }
}

ErrorCode GroupCoordinator::write(Entry& entry, const std::vector<InternalRecord>& records,
                                  const ProducerStamp& producer) {
  const ErrorCode error = log_.append(records, producer);
  if (error == ErrorCode::none) entry.written_end = log_.end_offset();
  return error;
}

void GroupCoordinator::store(const std::string& id, Entry& entry, StoredGroup stored) {
  stored.changed = entry.changed = broker_.clock.wall_time();
  const Generation generation = stored.generation;
  entry.last_store = ++stores_;
  const auto report = [this, id, generation, number = stores_](ErrorCode error) {
    if (error == ErrorCode::not_coordinator || !entries_.contains(id)) return;
    if (find(id)->last_store != number) return;  // Each write holds the whole group.
    with_group(id, [&](Group& group, Time now) { group.on_stored(generation, error, now); });
  };
  const ErrorCode error = write(entry, {GroupRecord{id, std::move(stored)}});
  if (error == ErrorCode::none) return await_writes(report);
  report(is_too_large(error) ? ErrorCode::unknown_server_error : error);
}

void GroupCoordinator::commit(const Commit& commit, const OnOutcome& reply) {
  const std::string& id = commit.group_id;
  if (!entries_.contains(id) && commit.generation.known()) {
    return reply(commit.knows_member_epochs ? ErrorCode::group_id_not_found
                                            : ErrorCode::illegal_generation);
  }
  Entry& entry = entry_for(id);
  const bool in_transaction = commit.producer.transactional;
  // (1) This is what fences a member that was too slow: its generation has ended.
  const Decision<ErrorCode> check = check_commit(entry, commit);
  if (check.value != ErrorCode::none) {
    const auto* member = entry.consumers ? entry.consumers->find(commit.member.member_id) : nullptr;
    const Generation current = member != nullptr ? member->current.epoch : entry.group.generation();
    broker_.events.emit(OffsetsRefused{id, commit.client_id, check.value, commit.generation,
                                       current, member != nullptr},
                        check.where);
    return reply(check.value);
  }
  if (commit.offsets.empty()) return reply(ErrorCode::none);

  // (2) One batch, so that all of these offsets are stored or none.
  std::vector<InternalRecord> records;
  OffsetsStored stored{id, commit.client_id, {}, in_transaction};
  for (const auto& [partition, offset] : commit.offsets) {
    records.emplace_back(OffsetRecord{id, partition, offset});
    stored.offsets.push_back({partition, offset.offset});
  }
  const ErrorCode error = write(entry, records, commit.producer);
  if (is_too_large(error)) return reply(ErrorCode::invalid_commit_offset_size);
  if (error != ErrorCode::none) return reply(error);
  await_writes([&events = broker_.events, reply, stored, where = check.where](ErrorCode outcome) {
    if (outcome == ErrorCode::none) events.emit(stored, where);
    reply(outcome);
  });
}

Decision<ErrorCode> GroupCoordinator::check_commit(Entry& entry, const Commit& commit) {
  const bool in_transaction = commit.producer.transactional;
  if (!entry.consumers) {
    return entry.group.check_commit(commit.member, commit.generation, in_transaction,
                                    broker_.clock.now());
  }
  const bool is_member = entry.consumers->find(commit.member.member_id) != nullptr;
  if (is_member && !in_transaction && !commit.knows_member_epochs) {
    return ErrorCode::unsupported_version;
  }
  PartitionIds partitions;
  for (const auto& [partition, offset] : commit.offsets) {
    const TopicState* topic = broker_.metadata.topic(partition.topic);
    partitions.insert({topic != nullptr ? topic->id : Uuid{}, partition.index});
  }
  return entry.consumers->check_commit(commit.member, commit.generation, partitions,
                                       in_transaction);
}

// (3) Offsets change only here. So OffsetFetch never gives one that an election could take back.
void GroupCoordinator::replay(Batch batch) {
  if (const std::optional<Marker> marker = read_marker(batch)) return replay_marker(*marker);
  RecordReader records(batch);
  while (const RecordView* view = records.next()) {
    const std::optional<InternalRecord> record = read_internal_record(offsets_topic, *view);
    if (!record) continue;
    if (const auto* offset = std::get_if<OffsetRecord>(&*record)) {
      replay_offset(*offset, view->offset,
                    batch.is_transactional() ? batch.producer_id() : ProducerId{});
    } else if (loaded()) {
      continue;  // From then on, the groups in memory are ahead of their records.
    } else if (const auto* part = std::get_if<ConsumerGroupRecord>(&*record)) {
      part->replay(loading_consumers_[part->group_id]);
    } else {
      const auto& [id, stored] = std::get<GroupRecord>(*record);
      if (stored) {
        loading_[id] = *stored;
      } else {
        loading_.erase(id);
        entries_.erase(id);
      }
    }
  }
}

void GroupCoordinator::replay_offset(const OffsetRecord& record, Offset written_at,
                                     ProducerId transaction) {
  if (!record.value && !entries_.contains(record.group_id)) return;
  entry_for(record.group_id).offsets.replay(record, written_at, transaction);
  if (transaction.known()) transacting_[transaction].insert(record.group_id);
}

// A transaction's marker reaches this partition as it reaches any other that the producer wrote to.
void GroupCoordinator::replay_marker(const Marker& marker) {
  for (const std::string& id : transacting_[marker.producer_id]) {
    if (!entries_.contains(id)) continue;
    auto ended = entry_for(id).offsets.end_transaction(marker.producer_id, marker.commit);
    if (loaded()) broker_.events.emit(PendingOffsetsEnded{id, std::move(ended), marker.commit});
  }
  transacting_.erase(marker.producer_id);
}

// Members of the stored generation go on without a rebalance, if they find us within a session.
void GroupCoordinator::on_loaded() {
  for (const auto& entry : std::exchange(loading_, {})) {
    with_group(entry.first, [&](Group& group, Time now) { group.restore(entry.second, now); });
    entry_for(entry.first).changed = entry.second.changed;
  }
  for (const auto& [id, stored] : std::exchange(loading_consumers_, {})) {
    if (stored) add_consumer_group(id, stored);
  }
  CoordinatorLoaded loaded{log_.name()};
  for (const auto& [id, entry] : entries_) loaded.ids.push_back(id);
  broker_.events.emit(std::move(loaded));
  on_metadata();
  expiry_timer_.repeat(broker_.config.settings.millis("offsets.retention.check.interval.ms"),
                       [this] { expire_idle(); });
}

void GroupCoordinator::resign() {
  for (auto& [id, entry] : entries_) entry.group.answer_waiting_members(ErrorCode::not_coordinator);
}

// To forget is to write the key with a null value. Compaction later removes both records.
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
  if (error == ErrorCode::none) error = forget_consumer_group(id, entry);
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
    if (entry->state() != GroupState::empty) return reply(ErrorCode::non_empty_group);
    if (entry->written_end > log_.replayed_end()) return remove(id, reply);
    error = forget_group(id, false);
    error == ErrorCode::none ? await_writes(reply) : reply(error);
  });
}

void GroupCoordinator::remove_offsets(const std::string& id, std::vector<TopicPartition> partitions,
                                      const OnOutcome& reply) {
  Entry& entry = entry_for(id);
  const std::set<TopicPartition> stored = entry.offsets.partitions();
  std::erase_if(partitions, [&](const TopicPartition& each) { return !stored.contains(each); });
  const ErrorCode error = forget_offsets(id, entry, partitions);
  if (error != ErrorCode::none || partitions.empty()) return reply(error);
  broker_.events.emit(OffsetsDeleted{id, std::move(partitions)});
  await_writes(reply);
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
      // A ConsumerGroup's offset is as old as its commit, like that of a blank classic group.
      if (entry.consumers && entry.consumers->is_subscribed(partition.topic)) continue;
      if (!entry.offsets.is_pending(partition) &&
          has_expired(offset, partition.topic, entry.group, entry.changed, retention_ms, now)) {
        expired.push_back(partition);
      }
    }
    if (forget_offsets(id, entry, expired) != ErrorCode::none) continue;
    if (entry.state() == GroupState::empty && entry.group.is_unused() &&
        expired.size() == entry.offsets.partitions().size()) {
      unused.push_back(id);
    }
    if (!expired.empty()) broker_.events.emit(OffsetsExpired{id, std::move(expired)});
  }
  for (const std::string& id : unused) std::ignore = forget_group(id, true);
}

// Offsets go with their topic. In a new one of the same name, they would skip its first records.
void GroupCoordinator::on_metadata() {
  if (!loaded()) return;
  const bool just_loaded = topics_.empty();  // The last coordinator may have left some undone.
  std::set<std::string> deleted;
  for (const auto& [name, id] : std::exchange(topics_, {})) {
    const TopicState* topic = broker_.metadata.topic(name);
    if (topic == nullptr || topic->id != id) deleted.insert(name);
  }
  for (const auto& [name, topic] : broker_.metadata.topics) topics_[name] = topic.id;
  if (deleted.empty() && !just_loaded) return;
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
