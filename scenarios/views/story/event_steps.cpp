#include "scenarios/views/story/event_steps.h"

#include "broker/base/topic_name.h"
#include "broker/controller/controller_events.h"
#include "broker/coordinators/coordinator_events.h"
#include "broker/log/log_events.h"
#include "broker/membership.h"
#include "client/cluster/metadata_cache.h"
#include "client/consumer/consumer_events.h"
#include "client/producer/producer_events.h"
#include "common/records/record.h"
#include "common/records/summary.h"
#include "scenarios/engine/apps/application_events.h"
#include "scenarios/engine/faults/frame_events.h"

namespace minikafka {

void KnownLogs::put(Records& records, Offset offset, std::string_view label) {
  constexpr std::size_t most_kept = 10'000;
  records[offset] = label;
  if (records.size() > most_kept) records.erase(records.begin());
}

// Does to its own copy of a log what the event says that the broker did.
void KnownLogs::learn(const Event& event) {
  const auto note = [&](const TopicPartition& partition, BytesView batches) {
    Records& records = logs_[{event.node, partition}];
    for (const Batch batch : split_batches(batches)) {
      records.erase(records.lower_bound(batch.base_offset()), records.end());
      RecordReader reader(batch);
      while (const RecordView* record = reader.next()) {
        put(records, record->offset,
            batch.is_control() ? std::string(marker_name) : label_of(*record));
      }
    }
  };
  const auto forget = [&](const TopicPartition& partition, Offset end) {
    Records& records = logs_[{event.node, partition}];
    records.erase(records.lower_bound(end), records.end());
  };
  if (const auto* loaded = event.as<LogLoaded>()) forget(loaded->partition, loaded->log_end);
  if (const auto* cut = event.as<Truncated>()) forget(cut->partition, cut->new_end);
  if (const auto* marker = event.as<MarkerWritten>()) {
    put(logs_[{event.node, marker->partition}], marker->offset, marker_name);
  }
  if (const auto* appended = event.as<Appended>()) note(appended->partition, appended->batch);
  if (const auto* copied = event.as<Replicated>()) note(copied->partition, copied->batches);
  learn_watermark(event);
}

void KnownLogs::learn_watermark(const Event& event) {
  if (const auto* became = event.as<BecameLeader>()) {
    LatestLeader& latest = leaders_[became->partition];
    if (became->epoch < latest.epoch) return;
    latest = {event.node, became->epoch, became->high_watermark, latest.high_watermark,
              std::min(latest.high_watermark, became->log_end)};
  }
  const auto* moved = event.as<WatermarkMoved>();
  if (moved != nullptr && as_latest_leader(event) != nullptr) {
    leaders_[moved->partition].high_watermark = moved->to;
  }
}

// Null unless the event comes from that leader.
const KnownLogs::LatestLeader* KnownLogs::as_latest_leader(const Event& event) const {
  const auto found = leaders_.find(*event.body->partition());
  return found != leaders_.end() && found->second.broker == event.node ? &found->second : nullptr;
}

bool KnownLogs::lowers_watermark(const Event& event) const {
  const LatestLeader* leader = event.is<BecameLeader>() ? as_latest_leader(event) : nullptr;
  return leader != nullptr && leader->high_watermark < leader->committed_before;
}

bool KnownLogs::restores_watermark(const Event& event) const {
  const LatestLeader* leader = event.is<WatermarkMoved>() ? as_latest_leader(event) : nullptr;
  return leader != nullptr && leader->high_watermark <= leader->inherited;
}

Labels KnownLogs::between(const NodeName& broker, const TopicPartition& partition, Offset from,
                          Offset to) const {
  const auto log = logs_.find({broker, partition});
  Labels labels;
  for (Offset offset = from; log != logs_.end() && offset < to; offset = offset + 1) {
    const auto record = log->second.find(offset);
    if (record == log->second.end()) return {};
    labels.push_back(record->second);
  }
  return labels;
}

Labels KnownLogs::records_in(const Event& event) const {
  if (const auto* moved = event.as<WatermarkMoved>()) {
    return between(event.node, moved->partition, moved->from, moved->to);
  }
  if (const auto* ack = event.as<AckDecided>()) {
    return between(event.node, ack->partition, ack->base_offset, ack->end_offset);
  }
  if (const auto* synced = event.as<LogSynced>()) {
    return between(event.node, synced->partition, synced->log_end - 1, synced->log_end);
  }
  return event.body->records();
}

Step KnownLogs::step_of(const Event& event, Duration time, const Focus& focus) const {
  if (event.is<ControllerUnreachable>()) {  // Its address is for an operator's log.
    return {time, node_title(event.node), "gets no answer from the controller"};
  }
  const auto name_records = [&](const TopicPartition& partition, Offset from, Offset to) {
    return name_values(between(event.node, partition, from, to));
  };
  const Wording words{focus.name_partitions, focus.on_replication, name_records};
  std::string text = event.body->sentence(words);
  // Only a view knows what the leader before had, so the broker's own sentences cannot say these.
  if (lowers_watermark(event)) {
    const LatestLeader& leader = *as_latest_leader(event);
    text += fmt::format("; the high watermark falls from {} to {}: {}", leader.committed_before,
                        leader.high_watermark,
                        leader.inherited < leader.committed_before
                            ? "this log lacks committed records"
                            : "that is the last one that it had heard of, or saved");
  } else if (restores_watermark(event)) {
    const WatermarkMoved& moved = *event.as<WatermarkMoved>();
    text = fmt::format("raises the high watermark{} to {} again: the whole ISR ({}) has {}",
                       words.place("of", moved.partition), moved.to, isr_text(moved.isr),
                       words.records(moved.partition, moved.from, moved.to));
  }
  return {time, node_title(event.node), printable(text),
          event.is<FrameDropped, FrameHeld, FrameReleased, FrameRejected, FaultCancelled>()};
}

bool KnownLogs::was_committed(const NodeName& broker, const TopicPartition& partition) {
  const Records& log = logs_[{broker, partition}];
  const Records& committed = committed_[partition];
  if (log.empty()) return false;
  const auto same = committed.find(log.rbegin()->first);
  return same != committed.end() && *same == *log.rbegin();
}

bool KnownLogs::commit(const NodeName& broker, const WatermarkMoved& moved) {
  Records& committed = committed_[moved.partition];
  bool is_new = false;
  Offset offset = moved.from;
  for (const std::string& label : between(broker, moved.partition, moved.from, moved.to)) {
    is_new = is_new || committed[offset] != label;
    put(committed, offset, label);
    offset = offset + 1;
  }
  return is_new;
}

bool EventFilter::is_worth_telling(const Event& event, KnownLogs& logs) {
  // The topics in which coordinators keep their state are replicated like any others.
  if (const auto* loaded = event.as<CoordinatorLoaded>()) return !loaded->ids.empty();
  const TopicPartition* partition = event.body->partition();
  if (partition != nullptr && is_internal_topic(partition->topic)) return false;
  return of_replication(event, logs) && of_coordination(event) &&
         (!is_outside_focus(event) || logs.lowers_watermark(event)) && !is_repeated(event);
}

// A poll or an automatic commit may fail again and again, and a last stable offset stays held.
bool EventFilter::is_repeated(const Event& event) {
  const auto* commit = event.as<CommitAnswered>();
  if (!event.is<StableOffsetHeld, PositionMissing>() && (commit == nullptr || !commit->automatic)) {
    return false;
  }
  const std::string said = sentence(event);
  return std::exchange(last_said_[event.node], said) == said;
}

// This and the next are true for an event that they have no rule for, so a new event is told.
bool EventFilter::of_replication(const Event& event, KnownLogs& logs) {
  if (const auto* became = event.as<BecameLeader>()) {
    may_think_it_leads_.insert({event.node, became->partition});
  }
  // It is normal that a follower follows. Only a leader that steps down is told.
  if (const auto* became = event.as<BecameFollower>()) {
    return became->leader.known() && may_think_it_leads_.erase({event.node, became->partition}) > 0;
  }
  if (const auto* learned = event.as<LeaderLearned>()) {
    BrokerId& known = known_leaders_[{event.node, learned->partition}];
    return std::exchange(known, learned->leader) != learned->leader;
  }
  if (const auto* moved = event.as<WatermarkMoved>()) {
    return logs.commit(event.node, *moved) || logs.restores_watermark(event);
  }
  if (const auto* ack = event.as<AckDecided>()) return ack->error != ErrorCode::none;
  if (const auto* registered = event.as<BrokerRegistered>()) {
    return registered->start == BrokerStart::after_crash;
  }
  if (const auto* fenced = event.as<BrokerFenced>()) {
    return fenced->reason != FenceReason::shut_down;
  }
  // An election says already that its winner is the ISR.
  if (const auto* change = event.as<IsrChanged>()) {
    return !change->old_isr.empty() || change->isr.empty();
  }
  // A restarted leader must commit old records again.
  if (const auto* frozen = event.as<WatermarkFrozen>()) {
    return !logs.was_committed(event.node, frozen->partition);
  }
  return !event.is<ShutdownRequested, IsrExpandProposed>();
}

// Where a client and its coordinator say the same thing, only one of them is told.
bool EventFilter::of_coordination(const Event& event) const {
  if (const auto* changed = event.as<TransactionChanged>()) {
    const bool opened = changed->to == TransactionState::ongoing && changed->from != changed->to;
    if (opened) return focus_.applications.empty();
    return changed->to == TransactionState::prepare_commit ||
           changed->to == TransactionState::prepare_abort;
  }
  // At any other point, the line before says where the application is.
  if (const auto* reached = event.as<PointReached>()) return reached->point == "halfway";
  if (event.is<StableOffsetHeld, StableOffsetMoved>()) {
    return focus_.read_committed.contains(event.body->partition()->topic);
  }
  if (const auto* started = event.as<RebalanceStarted>()) {
    return started->cause == RebalanceCause::joined;
  }
  return !event.is<GenerationStarted, GroupStabilised, OffsetsStored>();
}

bool EventFilter::is_outside_focus(const Event& event) const {
  // An application says in its own words what its clients do for it.
  if (const auto own = focus_.applications.find(event.node); own != focus_.applications.end()) {
    if (event.is<BatchAcked, ProducerIdAssigned, TransactionEndRequested>()) return true;
    const bool of_sink = event.is<ProducerInitialized, TransactionBegun, TransactionAdopted,
                                  TransactionEndReported, TransactionFailed>();
    const auto* run = event.as<StatementRun>();
    const bool begins = run != nullptr && run->statement.verb == Statement::Verb::begin;
    if ((of_sink || begins) && own->second == Role::job) return true;
  }
  if (focus_.on_replication) return false;
  if (const auto* sent = event.as<BatchSent>()) return sent->reason != SendReason::retry;
  return event.is<RecordQueued, Replicated, WatermarkMoved, LogSynced, LogLoaded, LeaderLearned,
                  BecameLeader, BecameFollower, IsrChanged>();
}

}  // namespace minikafka
