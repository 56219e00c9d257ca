// leadership.cpp: a write on the leader, and a change of the ISR.
//
//   producer            leader                         follower
//      | -- Produce ----> | (1) check  (2) append         |
//      |                  | <-- Fetch from N ------------ |   it was waiting
//      |                  | -- the batch ---------------> |
//      |                  | <-- Fetch from N+1 ---------- |   (3) "I have it"
//      | <-- success ---- | (4) the watermark passes it: committed
//
// Under acks=1 the answer leaves after (2). If the leader dies between (2) and (4), the batch
// survives only if the next leader happened to fetch it.
//
//   leader                                controller
//      | (5) -- AlterPartition: new ISR ----> | (6) checks it (isr_change.h), and logs it
//      | (7) <-- that log, like any broker -- |
//
// Between (5) and (7) the leader cannot know which ISR the controller would elect from. So it waits
// for the members of both, which Kafka calls the maximal ISR.
//
// Invariant: every replica that the controller could elect cleanly has all below the watermark.
#include "broker/partition/leadership.h"

#include "broker/log/log_events.h"
#include "broker/partition/duplicate_check.h"
#include "broker/partition/high_watermark.h"
#include "broker/partition/min_isr.h"
#include "broker/partition/partition_events.h"
#include "broker/partition/replica.h"
#include "broker/partition/write_check.h"

namespace minikafka {

Leadership::Leadership(BrokerContext& broker, Replica& replica)
    : broker_(broker), replica_(replica), epoch_start_(replica.log().end_offset()) {
  const PartitionState& state = replica.state();
  replica.log().epochs().observe(state.leader_epoch, epoch_start_);
  for (const BrokerId id : without(state.replicas, broker.config.id)) {
    FollowerProgress& follower = followers_[id];
    // Members of the ISR get a full replica.lag.time.max.ms to find their new leader.
    if (contains(state.isr, id)) follower.last_caught_up = broker.clock.now();
  }
}

AppendOutcome Leadership::append(Bytes batch, Acks acks) {
  Events& events = broker_.events;
  Log& log = replica_.log();
  const PartitionState& state = replica_.state();
  const auto refuse = [&](const BatchCheck& why, std::source_location where,
                          Sequence expected = {}) {
    events.emit(AppendRefused{replica_.name(), events.keep(batch), why.error, state.isr,
                              static_cast<std::int32_t>(min_isr()), expected, why.reason},
                where);
    return AppendOutcome{why};
  };

  // (1) Each check returns a Decision, so that a refusal can name the line that made it.
  const auto enough = check_before_append(acks, state.isr.size(), min_isr());
  if (enough.value != ErrorCode::none) return refuse({enough.value}, enough.where);

  const auto form = check_batch(batch, replica_.config(), broker_.clock.wall_time());
  if (form->error != ErrorCode::none) return refuse(form.value, form.where);

  const Batch view(batch);
  // Retention may have deleted all that a producer wrote, so an unknown one may start anywhere.
  // The price is that nothing keeps a producer's very first batches in order.
  const ProducerState* producer = log.producers().find(view.producer_id());
  const auto sequence = producer != nullptr ? check_sequence(*producer, view) : SequenceCheck{};
  if (sequence->kind == SequenceCheck::Kind::refuse) {
    const Sequence expected = producer->next_sequence(view.producer_epoch());
    return refuse({sequence->error}, sequence.where, expected);
  }
  if (sequence->kind == SequenceCheck::Kind::duplicate) {
    events.emit(DuplicateSkipped{replica_.name(), events.keep(batch), sequence->original_offset},
                sequence.where);
    // The original may not be replicated yet, so under acks=all the retry waits just as it did.
    const Offset original = sequence->original_offset;
    return {.written = {original, original + view.record_count(), append_time_at(original)}};
  }

  const auto allowed = check_against_transaction(log.producers(), log.transactions(), view);
  if (allowed.value != ErrorCode::none) return refuse({allowed.value}, allowed.where);

  // (2) The leader sets the offset and its epoch, and stores the records as the producer made them.
  stamp_leader(batch, log.end_offset(), state.leader_epoch);
  log.append(batch, replica_.config());
  events.emit(Appended{replica_.name(), events.keep(batch), acks, state.isr});
  return {.written = after_append(view)};
}

Timestamp Leadership::append_time_at(Offset offset) const {
  const Log& log = replica_.log();
  if (!replica_.config().log_append_time || offset < log.start_offset()) return -1;
  const Bytes batch = log.read({offset, log.end_offset(), 0, true});
  return batch.empty() ? -1 : Batch(batch).max_timestamp();
}

Result<Written> Leadership::append_for_coordinator(Bytes batch,
                                                   TransactionVersion markers_version) {
  Log& log = replica_.log();
  const Batch view(batch);
  const auto enough = check_before_append(Acks::all, replica_.state().isr.size(), min_isr());
  if (enough.value != ErrorCode::none) return enough.value;
  if (!view.is_control() && view.size() > replica_.config().max_message_bytes) {
    return ErrorCode::message_too_large;
  }
  const ProducerId producer = view.producer_id();
  const auto allowed = check_coordinator_batch(log.producers().find(producer),
                                               log.transactions().open_since(producer).known(),
                                               view, markers_version);
  if (allowed.value != ErrorCode::none) return allowed.value;

  stamp_leader(batch, log.end_offset(), replica_.state().leader_epoch);
  log.append(batch, replica_.config());
  if (const std::optional<Marker> marker = read_marker(view)) {
    broker_.events.emit(MarkerWritten{replica_.name(), view.base_offset(), marker->producer_id,
                                      marker->producer_epoch, marker->commit});
  }
  return after_append(view);
}

Written Leadership::after_append(Batch batch) {
  replica_.sync_if_due();
  broker_.purgatory.wake(replica_.name());  // Followers' fetches are waiting for this.
  advance_high_watermark();                 // It moves at once if the leader is the whole ISR.
  return {batch.base_offset(), batch.end_offset(),
          batch.has_log_append_time() ? batch.max_timestamp() : -1};
}

Decision<std::optional<ErrorCode>> Leadership::answer_for(Written written) const {
  const std::size_t maximal_isr_size = std::ranges::count_if(
      replica_.state().replicas, [this](BrokerId replica) { return in_maximal_isr(replica); });
  return check_after_append(written.end_offset, replica_.high_watermark(), maximal_isr_size,
                            min_isr());
}

// Followers hear of the new start in the answers to their fetches.
Result<Offset> Leadership::delete_records(Offset before) {
  if (replica_.config().only_compacts) return ErrorCode::policy_violation;
  if (before == Offset(-1)) before = replica_.high_watermark();
  if (!before.known() || before > replica_.high_watermark()) return ErrorCode::offset_out_of_range;
  if (before > replica_.log().start_offset()) {
    replica_.log().raise_start(before);
    broker_.events.emit(RecordsDeleted{replica_.name(), before});
  }
  return before;
}

Offset Leadership::low_watermark() const {
  Offset lowest = replica_.log().start_offset();
  for (const auto& [id, progress] : followers_) {
    if (broker_.metadata.is_active(id)) lowest = std::min(lowest, progress.log_start);
  }
  return lowest;
}

// A fetch from before the follower's last restart says nothing of what its disk holds now.
bool Leadership::accepts_follower(BrokerId follower, BrokerEpoch epoch) const {
  const BrokerRegistration* registration = broker_.metadata.broker(follower);
  return followers_.contains(follower) && registration != nullptr && epoch >= registration->epoch;
}

// (3) Nothing else tells the leader what a follower has.
void Leadership::on_follower_fetch(BrokerId follower, BrokerEpoch epoch,
                                   const FetchRequest::Partition& fetch) {
  const Offset fetch_offset = fetch.fetch_offset;
  FollowerProgress& progress = followers_.at(follower);
  progress.broker_epoch = epoch;
  if (std::exchange(progress.log_start, fetch.log_start_offset) < fetch.log_start_offset) {
    broker_.purgatory.wake(replica_.name());  // A DeleteRecords may be waiting for this.
  }
  progress.on_fetch(fetch_offset, replica_.log().end_offset(), broker_.clock.now());

  // One that is outside the ISR may just have caught up.
  if (!proposal_ && !in_maximal_isr(follower) && is_alive(follower)) {
    const auto joins = may_join_isr(fetch_offset, replica_.high_watermark(), epoch_start_);
    if (joins.value) {
      broker_.events.emit(IsrExpandProposed{replica_.name(), follower}, joins.where);
      BrokerIds isr = replica_.state().isr;
      isr.push_back(follower);
      propose(isr);
    }
  }
  advance_high_watermark();
}

void Leadership::drop_lagging_followers() {
  if (proposal_) return;  // One change at a time.
  BrokerIds staying;
  BrokerIds lagging;
  for (const BrokerId member : replica_.state().isr) {
    (member == broker_.config.id || is_caught_up(member) ? staying : lagging).push_back(member);
  }
  if (lagging.empty()) return;
  broker_.events.emit(
      IsrShrinkProposed{replica_.name(), lagging, broker_.config.replica_lag_time_max});
  propose(staying);
}

// (5) It names each member's broker epoch. A follower that has restarted since its last fetch may
// have lost records, and the controller can tell.
void Leadership::propose(const BrokerIds& isr) {
  const PartitionState& state = replica_.state();
  proposal_ = {isr, state.partition_epoch};
  AlterPartitionRequest request{{broker_.config.id, broker_.epoch},
                                replica_.name(),
                                replica_.topic_id(),
                                state.leader_epoch,
                                state.partition_epoch};
  for (const BrokerId member : isr) {
    const bool ourselves = member == broker_.config.id;
    request.isr.push_back({member, ourselves ? broker_.epoch : followers_.at(member).broker_epoch});
  }
  const auto on_response = [this, watch = lifetime_.watch(), base = state.partition_epoch](
                               const Result<AlterPartitionRequest::Response>& response) {
    if (watch.expired() || !proposal_ || proposal_->base != base) return;
    // Only this refusal proves that nothing changed. After any other, an earlier attempt may have
    // been accepted, so the proposal stands until the controller's log says what happened.
    if (!response || response->error != ErrorCode::ineligible_replica) return;
    proposal_.reset();
    advance_high_watermark();
  };
  broker_.controller.call(request, 24h * 365, on_response);
}

// (7) If the ISR has shrunk, the watermark may move now, and writes that waited are answered.
void Leadership::on_metadata() {
  if (proposal_ && replica_.state().partition_epoch > proposal_->base) proposal_.reset();
  advance_high_watermark();
}

// (4) This is the only place where a record becomes committed.
void Leadership::advance_high_watermark() {
  const Offset current = replica_.high_watermark();
  const Offset log_end = replica_.log().end_offset();
  if (current == log_end) return;

  std::vector<FollowerPosition> positions;
  positions.reserve(followers_.size());
  for (const auto& [id, progress] : followers_) {
    // If the watermark ran ahead of a follower that is about to join, it could never get back in.
    const bool about_to_join = is_alive(id) && is_caught_up(id);
    positions.push_back({progress.log_end, in_maximal_isr(id) || about_to_join});
  }
  const BrokerIds& isr = replica_.state().isr;
  const auto next = next_high_watermark(current, log_end, positions, isr.size(), min_isr());

  // That it is frozen is said once for each append, not at every fetch.
  const bool frozen = next.value == current && isr.size() < min_isr();
  if (frozen && std::exchange(frozen_end_, log_end) != log_end) {
    broker_.events.emit(
        WatermarkFrozen{replica_.name(), current, isr, static_cast<std::int32_t>(min_isr())},
        next.where);
  }
  if (next.value == current) return;
  const Offset stable = replica_.last_stable_offset();
  replica_.set_high_watermark(next.value);
  broker_.events.emit(WatermarkMoved{replica_.name(), current, next.value, isr}, next.where);
  report_stable_offset(stable, current);

  // Writes under acks=all, and the fetches of consumers, are waiting for this.
  broker_.purgatory.wake(replica_.name());
}

// Without transactions it is the high watermark, and needs no event of its own.
void Leadership::report_stable_offset(Offset before, Offset watermark_before) {
  const Offset watermark = replica_.high_watermark();
  const auto limit = last_stable_offset(replica_.log().transactions().recent(), watermark);
  const Offset stable = replica_.last_stable_offset();
  if (before < watermark_before && stable > before) {
    broker_.events.emit(StableOffsetMoved{replica_.name(), before, stable}, limit.where);
  } else if (limit.value < watermark) {
    broker_.events.emit(StableOffsetHeld{replica_.name(), stable}, limit.where);
  }
}

std::size_t Leadership::min_isr() const {
  return effective_min_isr(replica_.config().min_insync_replicas, replica_.state().replicas);
}

// A proposed addition counts at once, and a proposed removal only when the controller has agreed.
bool Leadership::in_maximal_isr(BrokerId replica) const {
  return contains(replica_.state().isr, replica) ||
         (proposal_ && contains(proposal_->isr, replica));
}

bool Leadership::is_alive(BrokerId follower) const {
  const BrokerRegistration* registration = broker_.metadata.broker(follower);
  return registration != nullptr && registration->active() &&
         registration->epoch == followers_.at(follower).broker_epoch;
}

bool Leadership::is_caught_up(BrokerId follower) const {
  return followers_.at(follower).caught_up(replica_.log().end_offset(), broker_.clock.now(),
                                           broker_.config.replica_lag_time_max);
}

}  // namespace minikafka
