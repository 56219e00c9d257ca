#include "broker/log/cleaner.h"

namespace minikafka {
namespace {

constexpr std::int64_t bytes_per_step = 1 << 20;

}  // namespace

std::unique_ptr<Cleaner> Cleaner::start(Log& log, const TopicConfig& config,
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

Cleaner::Cleaner(Log& log, const TopicConfig& config, Offset end, Timestamp now,
                 std::size_t key_bytes)
    : log_(log),
      removals_(log.removals()),
      segment_bytes_(config.segment_bytes),
      key_bytes_(key_bytes),
      compaction_(log.state(), log.cleaned_end(), now, config.delete_retention),
      end_(end),
      learned_(std::max(log.cleaned_end(), log.start_offset())),
      copied_(log.oldest_segment().base_offset()) {}

Cleaner::Progress Cleaner::step(bool traced) {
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

void Cleaner::learn_some() {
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
void Cleaner::open_draft() {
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

void Cleaner::copy_some(bool traced) {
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

void Cleaner::note_removed(Batch before, BytesView after) {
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
