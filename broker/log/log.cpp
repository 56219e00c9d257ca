// log.cpp: how a log is opened, and why a crash at any line of this file is safe.
//
//   00.log  00.index     12.state  12.log  12.index     30.state  30.log  30.index
//   '--- synced ---'     '--------- synced -------'               '- perhaps not -'
//
// A segment is synced, with its indexes, before the next is made (roll). So after a crash only the
// newest can be incomplete, and only at its end. Opening takes these steps:
//
//   (1) Finish or undo a compaction's swap of segments.
//   (2) Check that no offsets are missing before or between the segments.
//   (3) After a crash, read the newest segment whole, and cut off a half-written batch.
//   (4) Load the newest state that is not past the end, and replay the batches after it.
//
// Recovery does not cut back to the high watermark. Only the leader knows whether the last records
// were committed: see truncation.h.
//
// Invariant: opening cuts only a batch that a crash left incomplete. Other damage is refused.
// In Kafka:  LogLoader.
// Lesson:    power-loss.
#include "broker/log/log.h"

#include "broker/log/log_events.h"
#include "broker/log/segment_swap.h"
#include "common/base/format.h"
#include "common/base/text.h"
#include "common/records/record.h"

namespace minikafka {
namespace {

// Each holds one decimal number, and has a twin that holds the same.
constexpr const char* start_file = "/start.offset";
constexpr const char* cleaned_end_file = "/cleaned.offset";
constexpr const char* twin_suffix = ".twin";

}  // namespace

Log::Log(Disk& disk, Events& events, std::string folder, bool after_clean_shutdown)
    : disk_(disk), folder_(std::move(folder)) {
  recover_swaps(disk, folder_);  // (1)
  cleaned_end_ = std::max(load_offset(cleaned_end_file), Offset(0));
  std::vector<Offset> bases = log_file_offsets(disk, folder_, ".log");
  if (bases.empty()) bases.emplace_back(0);

  // (2) Each segment starts where the one before it ends, and the first where retention left off.
  start_ = load_offset(start_file);
  Offset reached = start_;
  for (const Offset base : bases) {
    if (reached.known() && reached < base) report_missing(reached, base);
    Segment& segment = *segments_.emplace_back(std::make_unique<Segment>(disk, folder_, base));
    if (after_clean_shutdown || base != bases.back()) {
      segment.resume();
    } else if (const std::int64_t torn_bytes = segment.recover(); torn_bytes > 0) {  // (3)
      events.emit(TornTailCut{segment.location(), segment.end_offset(), torn_bytes});
    }
    reached = segment.end_offset();
  }
  // A clean shutdown saves a state whose name is the end offset. A shorter log has lost records.
  const std::vector<Offset> states = log_file_offsets(disk, folder_, LogState::suffix);
  if (after_clean_shutdown && !states.empty() && reached < states.back()) {
    report_missing(reached, states.back());
  }
  start_ = std::clamp(start_, bases.front(), end_offset());
  synced_end_ = after_clean_shutdown ? end_offset() : bases.back();
  rebuild_state();  // (4)
}

void Log::report_missing(Offset from, Offset below) const {
  refuse_damaged_log(disk_, folder_,
                     fmt::format("{} lacks offsets {} to {}: a segment is missing or cut short",
                                 disk_.locate(folder_), from, below - 1));
}

// A number that is too high would hide records. So if a digit has changed, the lower one counts.
Offset Log::load_offset(const char* file) const {
  const auto number_in = [&](const std::string& name) {
    return parse_integer(read_file(disk_, folder_ + name).value_or(""));
  };
  const std::int64_t first = number_in(file).value_or(-1);
  return Offset(std::min(first, number_in(std::string(file) + twin_suffix).value_or(first)));
}

void Log::save_offset(const char* file, Offset offset) {
  if (load_offset(file) == offset) return;
  for (const std::string& name : {folder_ + file, folder_ + file + twin_suffix}) {
    replace_file(disk_, name, std::to_string(offset.value), Durability::synced);
  }
}

// This returns once the operating system has the bytes. It waits for the disk only when a segment
// ends.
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
  const bool too_old = active.span_with(first) > to_millis(config.segment_age);
  // An index counts offsets from the segment's base in 32 bits.
  const bool too_long = first.last_offset() - active.base_offset() > INT32_MAX / 2;
  return too_old || too_long || active.size() + std::ssize(batches) > config.segment_bytes;
}

// The old segment is made safe before the new one exists. Recovery depends on that order.
void Log::roll() {
  close();
  save_offset(start_file, start_offset());
  start_segment(end_offset());
}

void Log::start_segment(Offset base) {
  segments_.push_back(std::make_unique<Segment>(disk_, folder_, base));
  segments_.back()->recover();  // An earlier segment of that name may have left its indexes.
}

Bytes Log::read(const ReadRange& range) const {
  if (range.from >= range.below) return {};
  return Bytes(segment_with(range.from).read(range).batches.bytes);
}

// A batch's checksum does not cover its leader epoch. The log's own list of epochs confirms that.
Fetched Log::fetch(const ReadRange& range) const {
  if (range.from >= range.below) return {};
  const Segment& segment = segment_with(range.from);
  Fetched fetched = segment.read(range);
  for (BytesView rest = fetched.batches.bytes;
       const std::optional<Batch> batch = take_batch(rest);) {
    const Offset offset = batch->base_offset();
    if (batch->leader_epoch() != state_.epochs.epoch_at(offset)) {
      segment.report_damage(segment.position_of(offset), offset);
    }
  }
  return fetched;
}

const Segment& Log::segment_with(Offset offset) const {
  return **std::partition_point(segments_.begin(), segments_.end() - 1, [&](const auto& segment) {
    return segment->end_offset() <= offset;
  });
}

std::optional<std::int64_t> Log::bytes_between(Offset from, Offset below) const {
  if (from >= below) return 0;
  const Segment& segment = segment_with(from);
  if (&segment != &segment_with(below)) return std::nullopt;
  return segment.position_of(below) - segment.position_of(from);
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
  scan(std::max((*segment)->start_of_search(timestamp), start_), [&](Batch batch) {
    if (batch.max_timestamp() < timestamp) return true;
    RecordReader records(batch);
    while (const RecordView* record = records.next()) {
      if (record->timestamp < timestamp || record->offset < start_) continue;
      found = {record->offset, record->timestamp};
      break;
    }
    return !found;
  });
  return found;
}

// From the newest segment backwards, so that a crash halfway leaves a shorter log and no gap. The
// state is then made again, or the log would take the retry of a removed batch for a duplicate.
void Log::truncate(Offset offset) {
  if (offset >= end_offset()) return state_.epochs.truncate(end_offset());
  if (offset < start_) return restart_at(offset);
  ++removals_;
  while (segments_.back()->base_offset() > offset) {
    segments_.back()->remove();
    segments_.pop_back();
  }
  segments_.back()->truncate(offset);
  if (start_ > end_offset()) set_start(end_offset());  // The start was inside the batch.
  synced_end_ = std::min(synced_end_, end_offset());
  rebuild_state();
  disk_.sync_folder_of(folder_ + start_file);  // Or a loss of power could bring the files back.
}

void Log::restart_at(Offset offset) {
  ++removals_;
  if (cleaned_end_ > offset) set_cleaned_end(offset);
  remove_segments();
  disk_.remove(folder_ + start_file);
  disk_.remove(folder_ + start_file + twin_suffix);
  disk_.sync_folder_of(folder_ + start_file);
  start_segment(offset);
  state_ = {};
  start_ = synced_end_ = offset;
}

// The sync comes first. Otherwise a loss of power could leave a start that is past the end.
void Log::raise_start(Offset offset) {
  if (offset <= start_) return;
  if (offset > synced_end_) sync();
  set_start(offset);
}

void Log::set_start(Offset offset) {
  save_offset(start_file, offset);
  start_ = offset;
}

void Log::remove() {
  remove_segments();
  disk_.remove(folder_);
}

// In this order, a crash halfway leaves a shorter log and not a damaged one.
void Log::remove_segments() {
  for (const Offset saved : log_file_offsets(disk_, folder_, LogState::suffix)) {
    disk_.remove(log_file_name(folder_, saved, LogState::suffix));
  }
  for (; !segments_.empty(); segments_.pop_back()) segments_.back()->remove();
}

std::int64_t Log::size() const {
  std::int64_t bytes = 0;
  for (const auto& segment : segments_) bytes += segment->size();
  return bytes;
}

// The new start is saved first. Otherwise a crash would leave what looks like a missing segment.
void Log::delete_oldest_segment() {
  MK_ASSERT(size() > 0, "an empty log has nothing to delete");
  if (segments_.size() == 1) roll();  // An empty segment keeps the end offset in its name.
  raise_start(oldest_segment().end_offset());
  disk_.remove(log_file_name(folder_, oldest_segment().base_offset(), LogState::suffix));
  ++removals_;
  segments_.front()->remove();
  segments_.erase(segments_.begin());
  state_.transactions.on_cleaned(start_offset());
}

std::unique_ptr<File> Log::open_draft(Offset base) {
  discard_draft(base);
  return disk_.open(log_file_name(folder_, base, cleaned_suffix));
}

void Log::discard_draft(Offset base) { disk_.remove(log_file_name(folder_, base, cleaned_suffix)); }

// The steps, and what a crash between them leaves, are in segment_swap.h.
void Log::replace_with_draft(Offset base, Offset end) {
  // A state from within may count a transaction as open whose marker is about to go.
  for (const Offset saved : log_file_offsets(disk_, folder_, LogState::suffix)) {
    if (saved < end) disk_.remove(log_file_name(folder_, saved, LogState::suffix));
  }
  swap_in_cleaned(disk_, folder_, base);
  auto fresh = std::make_unique<Segment>(disk_, folder_, base);
  fresh->resume();
  const auto from = [this](Offset offset) {
    return std::ranges::lower_bound(segments_, offset, {}, &Segment::base_offset);
  };
  segments_.insert(segments_.erase(from(base), from(end)), std::move(fresh));
}

void Log::set_cleaned_end(Offset offset) {
  save_offset(cleaned_end_file, offset);
  cleaned_end_ = offset;
  state_.transactions.on_cleaned(offset);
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
  Offset replay_from = oldest_segment().base_offset();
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
