// cleaner.h: one round of compaction of one log.
//
//   (1) Read the part that is new since the last round, and learn each key's last offset.
//   (2) Copy a few segments to a draft file, without the records that later ones replace.
//   (3) Swap the draft in (segment_swap.h), and go on with (2) until the end.
//
// Each call of step() does a megabyte, so the broker goes on serving. The newest segment, and all
// from the last stable offset on, is left alone. What is kept is decided in compaction.h.
//
// In Kafka: LogCleaner, which has threads for this.
#pragma once

#include "broker/log/compaction.h"
#include "broker/log/log.h"
#include "common/records/summary.h"

namespace minikafka {

class Cleaner {
 public:
  // The keys of one round take at most this much memory. The rest wait for the next round.
  static constexpr std::size_t max_key_bytes = 128 << 20;

  // Null if the log is not worth compacting now.
  [[nodiscard]] static std::unique_ptr<Cleaner> start(Log& log, const TopicConfig& config,
                                                      Offset last_stable_offset, Timestamp now,
                                                      std::size_t key_bytes = max_key_bytes);
  Cleaner(Log& log, const TopicConfig& config, Offset end, Timestamp now, std::size_t key_bytes);

  enum class Progress : std::uint8_t { working, done, abandoned };
  // It abandons the round if the log has lost records in another way since the round began.
  // With `traced`, it keeps the values of the records that it removes.
  [[nodiscard]] Progress step(bool traced = false);

  [[nodiscard]] Offset end() const { return end_; }
  [[nodiscard]] std::int64_t records_before() const { return records_before_; }
  [[nodiscard]] std::int64_t records_after() const { return records_after_; }
  [[nodiscard]] const std::vector<Bytes>& removed() const { return removed_; }

 private:
  void learn_some();
  void open_draft();
  void copy_some(bool traced);
  void note_removed(Batch before, BytesView after);

  Log& log_;
  std::uint64_t removals_;
  std::int64_t segment_bytes_;
  std::size_t key_bytes_;
  Compaction compaction_;
  Offset end_;
  Offset learned_;
  Offset copied_;
  // The file that is to replace the segments from one offset to the other.
  std::unique_ptr<File> draft_;
  Offset draft_base_;
  Offset draft_end_;
  std::int64_t records_before_ = 0;
  std::int64_t records_after_ = 0;
  std::vector<Bytes> removed_;
};

constexpr std::int64_t bytes_per_step = 1 << 20;

inline std::unique_ptr<Cleaner> Cleaner::start(Log& log, const TopicConfig& config,
                                               Offset last_stable_offset, Timestamp now,
                                               std::size_t key_bytes) {
  const Timestamp lag = to_millis(config.min_compaction_lag);
  std::int64_t bytes = 0;
  std::int64_t dirty_bytes = 0;
  Offset end;
  for (const auto& segment : log.segments()) {
    const bool too_young = lag > 0 && segment->newest_time() > now - lag;
    if (segment == log.segments().back() || segment->end_offset() > last_stable_offset ||
        too_young) {
      break;
    }
    end = segment->end_offset();
    bytes += segment->size();
    if (end > log.cleaned_end()) dirty_bytes += segment->size();
  }
  // Each round copies the clean part again, so it must not come too often.
  if (static_cast<double>(dirty_bytes) <= config.min_dirty_ratio * static_cast<double>(bytes)) {
    return nullptr;
  }
  return std::make_unique<Cleaner>(log, config, end, now, key_bytes);
}

inline Cleaner::Cleaner(Log& log, const TopicConfig& config, Offset end, Timestamp now,
                        std::size_t key_bytes)
    : log_(log),
      removals_(log.removals()),
      segment_bytes_(config.segment_bytes),
      key_bytes_(key_bytes),
      compaction_(log.state(), log.cleaned_end(), now, config.delete_retention),
      end_(end),
      learned_(std::max(log.cleaned_end(), log.start_offset())),
      copied_(log.oldest_segment().base_offset()) {}

inline Cleaner::Progress Cleaner::step(bool traced) {
  if (log_.removals() != removals_) {
    if (draft_) log_.discard_draft(draft_base_);
    return Progress::abandoned;
  }
  if (learned_ < end_) {
    learn_some();  // (1)
  } else if (draft_) {
    copy_some(traced);  // (2)
  } else if (copied_ < end_) {
    open_draft();
  } else {
    log_.set_cleaned_end(end_);
    return Progress::done;
  }
  return Progress::working;
}

inline void Cleaner::learn_some() {
  const Bytes batches = log_.read({learned_, end_, bytes_per_step});
  for (const Batch batch : split_batches(batches)) {
    compaction_.learn(batch);
    learned_ = batch.end_offset();
    if (compaction_.memory_bytes() < key_bytes_) continue;
    end_ = learned_;
    return;
  }
}

// Segments that earlier rounds have shrunk are joined, or their number would follow the history.
inline void Cleaner::open_draft() {
  std::int64_t bytes = 0;
  for (const auto& segment : log_.segments()) {
    if (segment->end_offset() <= copied_) continue;
    if (bytes == 0) draft_base_ = segment->base_offset();
    const bool fits = bytes + segment->size() <= segment_bytes_ &&
                      segment->end_offset() - draft_base_ <= INT32_MAX / 2;
    if (bytes > 0 && (!fits || draft_end_ >= end_)) break;
    bytes += segment->size();
    draft_end_ = segment->end_offset();
  }
  draft_ = log_.open_draft(draft_base_);
}

inline void Cleaner::copy_some(bool traced) {
  const Bytes batches = log_.read({copied_, draft_end_, bytes_per_step});
  Bytes kept;
  for (const Batch batch : split_batches(batches)) {
    copied_ = batch.end_offset();
    if (copied_ > end_) {
      kept += batch.bytes();
      continue;
    }
    const Bytes left = compaction_.filter(batch, copied_ == draft_end_);
    kept += left;
    if (traced) note_removed(batch, left);
    records_before_ += batch.record_count();
    records_after_ += left.empty() ? 0 : Batch(left).record_count();
  }
  draft_->append(kept);
  if (copied_ < draft_end_) return;
  draft_->sync();
  draft_.reset();
  log_.replace_with_draft(draft_base_, draft_end_);  // (3)
}

inline void Cleaner::note_removed(Batch before, BytesView after) {
  const std::vector<Bytes> left = record_values(after);
  auto next = left.begin();
  for (Bytes& value : record_values(before.bytes())) {
    if (next != left.end() && *next == value) {
      ++next;
    } else {
      removed_.push_back(std::move(value));
    }
  }
}

}  // namespace minikafka
