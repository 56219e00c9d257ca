#include "broker/partition/replica.h"

#include "broker/log/log_events.h"
#include "broker/log/retention.h"
#include "broker/partition/copy_check.h"
#include "broker/partition/partition_events.h"
#include "broker/partition/truncation.h"

namespace minikafka {

// A restart keeps the records above the saved watermark: they may well have been committed since.
Replica::Replica(BrokerContext& broker, TopicPartition name, Uuid topic_id,
                 std::unique_ptr<Log> log, Offset saved_high_watermark, const TopicConfig& config)
    : broker_(broker),
      name_(std::move(name)),
      topic_id_(topic_id),
      log_(std::move(log)),
      high_watermark_(std::clamp(saved_high_watermark, log_->start_offset(), log_->end_offset())),
      config_(config) {}

// Only the controller's log changes a replica's role. A new leader epoch forgets all that was known
// of the followers, since they may have cut their logs for another leader in between.
void Replica::update(const PartitionState& state, const TopicConfig& config) {
  const bool new_epoch = state.leader_epoch != state_.leader_epoch;
  state_ = state;
  config_ = config;
  if (new_epoch && state.leader == broker_.config.id) {
    // A new leader truncates nothing: whatever it holds is now the partition.
    leadership_ = std::make_unique<Leadership>(broker_, *this);
    broker_.events.emit(
        BecameLeader{name_, state.leader_epoch, log_->end_offset(), high_watermark_});
  } else if (new_epoch) {
    leadership_.reset();
    broker_.events.emit(BecameFollower{name_, state.leader});
  }
  if (leadership_) leadership_->on_metadata();
  broker_.purgatory.wake(name_);
}

bool Replica::follow(const FetchResponse::Partition& answer) {
  // The leader has deleted the records that this replica needs next.
  if (answer.error == ErrorCode::offset_out_of_range && answer.log_start_offset.known()) {
    log_->restart_at(answer.log_start_offset);
    high_watermark_ = answer.log_start_offset;
    broker_.events.emit(LogRestarted{name_, answer.log_start_offset});
    return true;
  }
  if (answer.error != ErrorCode::none) return false;
  if (answer.diverging_epoch) return truncate(*answer.diverging_epoch);

  const BytesView batches = answer.records.bytes;
  // The leader's log may start in the middle of a batch. An empty log takes that batch whole.
  BytesView rest = batches;
  if (const std::optional<Batch> first = take_batch(rest);
      first && log_->size() == 0 && first->base_offset() < log_->end_offset()) {
    log_->restart_at(first->base_offset());
  }
  const Decision<CopyProblem> problem =
      check_copy(batches, log_->end_offset(), state_.leader_epoch);
  const bool is_news = std::exchange(copy_problem_, problem.value) != problem.value;
  if (problem.value != CopyProblem::none) {
    const CopyRefused refusal{name_, state_.leader, log_->end_offset(), problem.value};
    if (is_news) broker_.events.emit(refusal, problem.where);
    return false;
  }
  if (!batches.empty()) {
    log_->append(batches, config_);
    broker_.events.emit(Replicated{name_, broker_.events.keep(batches), state_.leader});
    sync_if_due();
  }
  // This is the leader's watermark from before it knew that we have these batches, so a follower's
  // is always one round trip late.
  set_high_watermark(std::clamp(answer.high_watermark, log_->start_offset(), log_->end_offset()));
  log_->raise_start(std::min(answer.log_start_offset, high_watermark_));
  return true;
}

// The leader has said where an epoch ends in its log. What this log has beyond that was written by
// an earlier leader and never reached the present one. If it stayed, two replicas would hold
// different records at one offset.
bool Replica::truncate(EpochEnd leaders) {
  const EpochEnd own = log_->end_of(leaders.epoch);
  const Decision<Offset> cut = truncation_point(leaders, own.end_offset.known() ? own : leaders);
  const Offset old_end = log_->end_offset();
  const Bytes lost = broker_.events.traced() ? log_->read({cut.value, old_end, 64 << 20}) : Bytes();
  const LeaderEpoch old_epoch = log_->epochs().latest();
  log_->truncate(std::max(cut.value, Offset(0)));
  high_watermark_ = std::min(high_watermark_, log_->end_offset());
  if (log_->end_offset() < old_end) {
    broker_.events.emit(
        Truncated{name_, old_end, log_->end_offset(), lost, state_.leader, leaders.epoch},
        cut.where);
  } else if (log_->epochs().latest() == old_epoch) {
    // To ask again at once would only get the same answer.
    broker_.events.emit(NothingTruncated{name_, state_.leader, cut.value}, cut.where);
    return false;
  }
  return true;
}

// By default flush.messages is so large that nothing is synced here.
void Replica::sync_if_due() {
  if (log_->unsynced_records() < config_.flush_messages) return;
  log_->sync();
  broker_.events.emit(LogSynced{name_, log_->end_offset()});
}

void Replica::set_high_watermark(Offset offset) {
  high_watermark_ = offset;
  log_->transactions().on_high_watermark(offset);
}

// Each replica compacts for itself, so their logs agree on the live records and not on the bytes.
bool Replica::compact_some() {
  if (!cleaner_ && config_.compact) {
    cleaner_ = Cleaner::start(*log_, config_, last_stable_offset(), broker_.clock.wall_time());
  }
  if (!cleaner_) return false;
  const Cleaner::Progress progress = cleaner_->step(broker_.events.traced());
  if (progress == Cleaner::Progress::done) {
    broker_.events.emit(LogCompacted{name_, cleaner_->end(), cleaner_->records_before(),
                                     cleaner_->records_after(), cleaner_->removed()});
  }
  if (progress != Cleaner::Progress::working) cleaner_.reset();
  return true;
}

void Replica::apply_retention() {
  while (true) {
    const auto reason = check_retention(*log_, high_watermark_, config_, broker_.clock.wall_time());
    if (!reason.value) return;
    log_->delete_oldest_segment();
    broker_.events.emit(SegmentDeleted{name_, log_->start_offset(), *reason.value}, reason.where);
  }
}

}  // namespace minikafka
