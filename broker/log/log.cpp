#include "broker/log/log.h"

#include "broker/log/log_events.h"
#include "broker/log/segment_swap.h"
#include "common/records/record.h"

namespace minikafka {

Log::Log(Disk& disk, Events& events, std::string folder, bool after_clean_shutdown)
    : disk_(disk), folder_(std::move(folder)) {
  recover_swaps(disk, folder_);
  load_cleaned_end();
  std::vector<Offset> bases = log_file_offsets(disk, folder_, ".log");
  if (bases.empty()) bases.emplace_back(0);
  for (const Offset base : bases) {
    Segment& segment = *segments_.emplace_back(std::make_unique<Segment>(disk, folder_, base));
    if (after_clean_shutdown || base != bases.back()) {
      segment.resume();
    } else if (const std::int64_t torn_bytes = segment.recover(); torn_bytes > 0) {
      events.emit(TornTailCut{segment.location(), segment.end_offset(), torn_bytes});
    }
  }
  synced_end_ = after_clean_shutdown ? end_offset() : bases.back();
  rebuild_state();
}

void Log::append(BytesView batches, const TopicConfig& config) {
  MK_ASSERT(Batch(batches).base_offset() >= end_offset(), "a log's offsets only rise");
  if (needs_new_segment(batches, config)) roll();
  segments_.back()->append(batches);
  while (const std::optional<Batch> batch = take_batch(batches)) state_.observe(*batch);
}

bool Log::needs_new_segment(BytesView batches, const TopicConfig& config) const {
  const Segment& active = *segments_.back();
  if (active.size() == 0) return false;
  const Batch first(batches);
  const bool too_old =
      active.first_timestamp() >= 0 && first.max_timestamp() >= 0 &&
      first.max_timestamp() - active.first_timestamp() > to_millis(config.segment_age);
  // An index counts offsets from the segment's base in 32 bits.
  const bool too_long = first.last_offset() - active.base_offset() > INT32_MAX / 2;
  return too_old || too_long || active.size() + std::ssize(batches) > config.segment_bytes;
}

void Log::roll() {
  close();
  segments_.push_back(std::make_unique<Segment>(disk_, folder_, end_offset()));
}

Bytes Log::read(const ReadRange& range) const {
  if (range.from >= range.below) return {};
  const auto segment = std::ranges::partition_point(
      segments_, [&](const auto& candidate) { return candidate->end_offset() <= range.from; });
  for (auto next = segment; next != segments_.end(); ++next) {
    if ((*next)->size() > 0) return (*next)->read(range);
  }
  return {};
}

void Log::scan(Offset from, const std::function<bool(Batch)>& visit) const {
  while (true) {
    const Bytes batches = read({from, end_offset(), 1 << 20});
    if (batches.empty()) return;
    for (const Batch batch : split_batches(batches)) {
      if (!visit(batch)) return;
      from = batch.end_offset();
    }
  }
}

std::optional<TimedOffset> Log::find(Timestamp timestamp) const {
  const auto segment = std::ranges::find_if(
      segments_, [&](const auto& candidate) { return candidate->max_timestamp() >= timestamp; });
  if (segment == segments_.end()) return std::nullopt;
  std::optional<TimedOffset> found;
  scan((*segment)->start_of_search(timestamp), [&](Batch batch) {
    if (batch.max_timestamp() < timestamp) return true;
    RecordReader records(batch);
    while (const RecordView* record = records.next()) {
      if (record->timestamp < timestamp) continue;
      found = {record->offset, record->timestamp};
      break;
    }
    return !found;
  });
  return found;
}

void Log::truncate(Offset offset) {
  if (offset >= end_offset()) return state_.epochs.truncate(end_offset());
  if (offset < start_offset()) return restart_at(offset);
  ++removals_;
  while (segments_.back()->base_offset() > offset) {
    segments_.back()->remove();
    segments_.pop_back();
  }
  segments_.back()->truncate(offset);
  synced_end_ = std::min(synced_end_, end_offset());
  rebuild_state();
}

void Log::restart_at(Offset offset) {
  ++removals_;
  if (cleaned_end_ > offset) set_cleaned_end(offset);
  for (const Offset saved : log_file_offsets(disk_, folder_, LogState::suffix)) {
    disk_.remove(log_file_name(folder_, saved, LogState::suffix));
  }
  for (; !segments_.empty(); segments_.pop_back()) segments_.back()->remove();
  segments_.push_back(std::make_unique<Segment>(disk_, folder_, offset));
  state_ = {};
  synced_end_ = offset;
}

std::int64_t Log::size() const {
  std::int64_t bytes = 0;
  for (const auto& segment : segments_) bytes += segment->size();
  return bytes;
}

void Log::delete_oldest_segment() {
  MK_ASSERT(size() > 0, "an empty log has nothing to delete");
  if (segments_.size() == 1) roll();  // An empty segment keeps the end offset in its name.
  disk_.remove(log_file_name(folder_, start_offset(), LogState::suffix));
  ++removals_;
  segments_.front()->remove();
  segments_.erase(segments_.begin());
  state_.transactions.on_cleaned(start_offset());
}

void Log::sync() {
  segments_.back()->sync();
  synced_end_ = end_offset();
}

void Log::close() {
  if (segments_.back()->size() == 0) return;
  segments_.back()->sync_with_indexes();
  synced_end_ = end_offset();
  save_state();
}

// The state at the start of each segment stays. One from an earlier shutdown is superseded.
void Log::save_state() {
  state_.save(disk_, log_file_name(folder_, end_offset(), LogState::suffix));
  for (const Offset saved : log_file_offsets(disk_, folder_, LogState::suffix)) {
    if (saved <= segments_.back()->base_offset() || saved == end_offset()) continue;
    disk_.remove(log_file_name(folder_, saved, LogState::suffix));
  }
}

void Log::rebuild_state() {
  state_ = {};
  Offset replay_from = start_offset();
  for (auto saved = log_file_offsets(disk_, folder_, LogState::suffix); !saved.empty();
       saved.pop_back()) {
    const std::string path = log_file_name(folder_, saved.back(), LogState::suffix);
    // A state from beyond the end remembers batches that are gone.
    std::optional<LogState> loaded =
        saved.back() <= end_offset() ? LogState::load(disk_, path) : std::nullopt;
    if (loaded) {
      state_ = std::move(*loaded);
      state_.epochs.truncate(saved.back());
      replay_from = saved.back();
      break;
    }
    disk_.remove(path);
  }
  scan(replay_from, [this](Batch batch) {
    state_.observe(batch);
    return true;
  });
  if (cleaned_end_ > end_offset()) set_cleaned_end(end_offset());
  state_.transactions.on_cleaned(std::max(cleaned_end_, start_offset()));
}

}  // namespace minikafka
