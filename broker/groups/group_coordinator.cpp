#include "broker/groups/group_coordinator.h"

#include "broker/coordinators/coordinator_events.h"

namespace minikafka {
namespace {

bool is_too_large(ErrorCode error) {
  return error == ErrorCode::message_too_large || error == ErrorCode::record_list_too_large;
}

}  // namespace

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
  const auto report = [this, id, generation](ErrorCode error) {
    if (error == ErrorCode::not_coordinator || !entries_.contains(id)) return;
    with_group(id, [&](Group& group, Time now) { group.on_stored(generation, error, now); });
  };
  const ErrorCode error = write(entry, {GroupRecord{id, std::move(stored)}});
  if (error == ErrorCode::none) return await_writes(report);
  report(is_too_large(error) ? ErrorCode::unknown_server_error : error);
}

void GroupCoordinator::commit(const Commit& commit, const OnOutcome& reply) {
  const std::string& id = commit.group_id;
  if (!entries_.contains(id) && commit.generation.known()) {
    return reply(ErrorCode::illegal_generation);
  }
  Entry& entry = entry_for(id);
  const bool in_transaction = commit.producer.transactional;
  const Decision<ErrorCode> verdict = entry.group.check_commit(commit.member_id, commit.generation,
                                                               in_transaction, broker_.clock.now());
  if (verdict.value != ErrorCode::none) {
    broker_.events.emit(OffsetsRefused{id, commit.client_id, verdict.value, commit.generation,
                                       entry.group.generation()},
                        verdict.where);
    return reply(verdict.value);
  }
  if (commit.offsets.empty()) return reply(ErrorCode::none);

  std::vector<InternalRecord> records;
  OffsetsStored stored{id, commit.client_id, {}, in_transaction};
  for (const auto& [partition, offset] : commit.offsets) {
    records.emplace_back(OffsetRecord{id, partition, offset});
    stored.offsets.push_back({partition, offset.offset});
  }
  const ErrorCode error = write(entry, records, commit.producer);
  if (is_too_large(error)) return reply(ErrorCode::invalid_commit_offset_size);
  if (error != ErrorCode::none) return reply(error);
  await_writes([&events = broker_.events, reply, stored, where = verdict.where](ErrorCode outcome) {
    if (outcome == ErrorCode::none) events.emit(stored, where);
    reply(outcome);
  });
}

void GroupCoordinator::replay(Batch batch) {
  if (const std::optional<Marker> marker = read_marker(batch)) return replay_marker(*marker);
  RecordReader records(batch);
  while (const RecordView* view = records.next()) {
    const std::optional<InternalRecord> record = read_internal_record(offsets_topic, *view);
    if (!record) continue;
    if (const auto* offset = std::get_if<OffsetRecord>(&*record)) {
      replay_offset(*offset, view->offset,
                    batch.is_transactional() ? batch.producer_id() : ProducerId{});
    } else if (!loaded()) {  // Afterwards, the groups in memory are ahead of their records.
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

void GroupCoordinator::replay_marker(const Marker& marker) {
  for (const std::string& id : transacting_[marker.producer_id]) {
    if (!entries_.contains(id)) continue;
    auto ended = entry_for(id).offsets.end_transaction(marker.producer_id, marker.commit);
    if (loaded()) broker_.events.emit(PendingOffsetsEnded{id, std::move(ended), marker.commit});
  }
  transacting_.erase(marker.producer_id);
}

void GroupCoordinator::on_loaded() {
  for (const auto& entry : std::exchange(loading_, {})) {
    with_group(entry.first, [&](Group& group, Time now) { group.restore(entry.second, now); });
    entry_for(entry.first).changed = entry.second.changed;
  }
  CoordinatorLoaded loaded{log_.name()};
  for (const auto& [id, entry] : entries_) loaded.ids.push_back(id);
  broker_.events.emit(std::move(loaded));
  on_metadata();
  expiry_timer_.repeat(broker_.config.settings.millis("offsets.retention.check.interval.ms"),
                       [this] { expire_idle(); });
}

void GroupCoordinator::resign() {
  for (auto& [id, entry] : entries_) entry.group.turn_away(ErrorCode::not_coordinator);
}

}  // namespace minikafka
