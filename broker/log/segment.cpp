#include "broker/log/segment.h"

#include "broker/log/metadata_folders.h"
#include "common/base/format.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "common/protocol/frame.h"

namespace minikafka {
namespace {

constexpr std::int64_t index_interval_bytes = 4096;
constexpr std::int64_t header_size = Batch::header_size;
constexpr std::size_t offset_digits = 20;

// Reads `wanted` bytes, or as many as the first batch there needs.
Bytes read_at_least_one_batch(const File& file, std::int64_t position, std::int64_t wanted) {
  Bytes bytes = file.read(position, wanted);
  if (std::ssize(bytes) < header_size) return bytes;
  const std::int64_t needed = Batch(bytes).size();
  const bool enough = needed <= std::ssize(bytes) || position + std::ssize(bytes) == file.size();
  if (enough || needed > std::int64_t{max_frame_bytes}) return bytes;
  return file.read(position, needed);
}

}  // namespace

std::string log_file_name(const std::string& folder, Offset offset, std::string_view suffix) {
  return fmt::format("{}/{:020}{}", folder, offset, suffix);
}

std::vector<Offset> log_file_offsets(const Disk& disk, const std::string& folder,
                                     std::string_view suffix) {
  std::vector<Offset> offsets;
  for (const std::string& name : disk.list(folder)) {
    if (name.size() != offset_digits + suffix.size() || !name.ends_with(suffix)) continue;
    const std::int64_t offset = parse_integer(name.substr(0, offset_digits)).value_or(-1);
    if (offset >= 0 && offset < INT64_MAX / 2) offsets.emplace_back(offset);
  }
  return offsets;
}

void refuse_damaged_log(const Disk& disk, const std::string& folder, const std::string& what) {
  const std::string way =
      folder == metadata_log_folder
          ? how_to_replace_metadata_log()
          : fmt::format("Move {} away, and the broker copies it from another node, if one has it",
                        disk.locate(folder));
  throw DiskError(fmt::format("{}. Nothing was discarded. {}", what, way));
}

Segment::Segment(Disk& disk, const std::string& folder, Offset base)
    : disk_(disk),
      folder_(folder),
      stem_(log_file_name(folder, base, "")),
      file_(disk.open(stem_ + ".log")),
      offsets_(disk, stem_ + ".index", 4),
      times_(disk, stem_ + ".timeindex", 8),
      base_(base),
      end_(base) {}

// The last time in the index decides when retention deletes the segment, and whether a search looks
// into it. If the batches do not confirm that time, both indexes are made again.
void Segment::resume() {
  const std::optional<SparseIndex::Entry> time = times_.last();
  const std::optional<SparseIndex::Entry> last = offsets_.last();
  if (time && last) {
    resume_from_indexes();
    if (confirms(*time, base_ + std::max<std::int64_t>(time->value, last->key))) return;
  }
  offsets_.truncate(0);
  times_.truncate(0);
  resume_from_indexes();
}

void Segment::resume_from_indexes() {
  const SparseIndex::Entry last = offsets_.last().value_or(SparseIndex::Entry{});
  size_ = last_indexed_ = std::clamp<std::int64_t>(last.value, 0, file_->size());
  end_ = base_;
  max_timestamp_ = indexed_timestamp_ = times_.last().value_or(SparseIndex::Entry{-1}).key;
  const Bytes first = file_->read(0, header_size);
  if (std::ssize(first) == header_size) note_first(Batch(first));
  after_read_ = before_append_ = {};
  index_rest_of_file();
  if (size_ != file_->size() || (last.value != 0 && end_ == base_)) report_damage(size_, end_);
}

std::int64_t Segment::recover() {
  offsets_.truncate(0);
  times_.truncate(0);
  index_rest_of_file();
  const std::int64_t torn_bytes = file_->size() - size_;
  if (torn_bytes == 0) return 0;
  // A crash can only damage the end of a file. Cutting anywhere else would discard good records.
  if (intact_batch_follows()) report_damage(size_, end_);
  file_->truncate(size_);
  return torn_bytes;
}

// Stops at the end of the file, or at the first batch that is not sound.
void Segment::index_rest_of_file() {
  while (size_ < file_->size()) {
    const Bytes chunk = read_at_least_one_batch(*file_, size_, 1 << 20);
    const std::vector<Batch> batches = split_batches(chunk);
    if (batches.empty()) return;
    for (const Batch batch : batches) {
      const bool in_order = batch.base_offset() >= end_ && batch.last_offset_delta() >= 0 &&
                            batch.last_offset() - base_ <= INT32_MAX;
      if (!in_order || !batch.intact()) return;
      add_to_index(batch);
    }
  }
}

bool Segment::intact_batch_follows() const {
  const Bytes rest = file_->read(size_, 2 * max_frame_bytes);
  for (std::size_t skip = 0; skip < rest.size(); ++skip) {
    BytesView candidate = BytesView(rest).substr(skip);
    const std::optional<Batch> batch = take_batch(candidate);
    if (batch && (skip == 0 || batch->base_offset() > end_) && batch->intact()) return true;
  }
  return false;
}

void Segment::append(BytesView batches) {
  before_append_ = {end_, size_};
  file_->append(batches);
  while (const std::optional<Batch> batch = take_batch(batches)) add_to_index(*batch);
}

void Segment::add_to_index(Batch batch) {
  if (size_ == 0) note_first(batch);
  max_timestamp_ = std::max(max_timestamp_, batch.max_timestamp());
  if (size_ - last_indexed_ > index_interval_bytes) {
    const auto relative_offset = static_cast<std::int32_t>(batch.last_offset() - base_);
    offsets_.add({relative_offset, static_cast<std::int32_t>(size_)});
    if (max_timestamp_ > indexed_timestamp_) times_.add({max_timestamp_, relative_offset});
    last_indexed_ = size_;
    indexed_timestamp_ = max_timestamp_;
  }
  size_ += batch.size();
  end_ = batch.end_offset();
}

void Segment::note_first(Batch batch) {
  first_time_ = batch.max_timestamp() >= 0 ? batch.max_timestamp() : file_->modified();
}

std::int64_t Segment::span_with(Batch batch) const {
  return (batch.max_timestamp() >= 0 ? batch.max_timestamp() : newest_time()) - first_time_;
}

// The index has no checksum. So the batch at which an entry points must confirm it.
std::int64_t Segment::indexed_position(auto test) const {
  const std::optional<SparseIndex::Entry> entry = offsets_.look_up(test);
  if (!entry) return 0;
  const Bytes header = entry->value < 0 ? Bytes() : file_->read(entry->value, header_size);
  if (std::ssize(header) < header_size || Batch(header).last_offset() != base_ + entry->key) {
    report_damage(entry->value, base_ + entry->key);
  }
  return entry->value;
}

// Reads only headers, from the batch at this position on, and stops before the first that is
// wanted.
Segment::Place Segment::skip_until(std::int64_t position, auto is_wanted) const {
  Offset reached = base_;
  while (position != size_) {
    const Bytes window = file_->read(position, 2 * index_interval_bytes);
    if (std::ssize(window) < header_size) report_damage(position, reached);
    for (BytesView rest = window; std::ssize(rest) >= header_size;) {
      const Batch header(rest);
      if (header.size() < header_size || position + header.size() > size_ ||
          header.base_offset() < reached || header.base_offset() >= end_ ||
          header.end_offset() > end_) {
        report_damage(position, reached);
      }
      if (is_wanted(position, header)) return {header.base_offset(), position};
      reached = header.end_offset();
      position += header.size();
      rest.remove_prefix(std::min<std::int64_t>(header.size(), std::ssize(rest)));
    }
  }
  return {end_, size_};
}

Segment::Place Segment::place_of(Offset offset) const {
  if (offset >= end_) return {end_, size_};
  if (offset == before_append_.offset) return before_append_;
  if (offset == after_read_.offset) return after_read_;
  const auto is_before = [&](SparseIndex::Entry entry) { return base_ + entry.key <= offset; };
  const auto holds_it = [&](std::int64_t, Batch header) { return header.end_offset() > offset; };
  return skip_until(indexed_position(is_before), holds_it);
}

Segment::Stretch Segment::locate(const ReadRange& range) const {
  const Place from = place_of(range.from);
  const std::int64_t limit = from.position + range.max_bytes;
  if (range.below >= end_ && size_ <= limit) return {from, {end_, size_}};

  const auto is_within = [&](SparseIndex::Entry entry) {
    return base_ + entry.key < range.below && entry.value <= limit;
  };
  const auto is_beyond = [&](std::int64_t position, Batch header) {
    const bool required = position == from.position && range.at_least_one;
    return header.end_offset() > range.below || (position + header.size() > limit && !required);
  };
  const std::int64_t near = std::max(from.position, indexed_position(is_within));
  return {from, skip_until(near, is_beyond)};
}

Fetched Segment::read(const ReadRange& range) const {
  const Stretch stretch = locate(range);
  SharedBytes batches = file_->share(stretch.from.position, stretch.size());
  BytesView rest = batches.bytes;
  for (Place at = stretch.from; at.position < stretch.to.position;) {
    const std::optional<Batch> batch = take_batch(rest);
    // The checksum does not cover a batch's offset. Its neighbours confirm that.
    const Offset next =
        std::ssize(rest) >= header_size ? Batch(rest).base_offset() : stretch.to.offset;
    if (!batch || !batch->intact() || batch->end_offset() > std::min(next, end_) ||
        batch->base_offset() < at.offset) {
      report_damage(at.position, at.offset);
    }
    after_read_ = at = {batch->end_offset(), at.position + batch->size()};
  }
  return {std::move(batches), stretch.to.offset};
}

// The time index has no checksum either. An entry is made when the highest time has risen since the
// offset index's entry before, so the batches from there on must have exactly that highest time.
bool Segment::confirms(SparseIndex::Entry time, Offset up_to) const {
  if (time.value < 0 || base_ + time.value >= end_) return false;
  const auto is_before = [&](SparseIndex::Entry entry) { return entry.key < time.value; };
  Timestamp highest = -1;
  (void)skip_until(indexed_position(is_before), [&](std::int64_t, Batch header) {
    highest = std::max(highest, header.max_timestamp());
    return header.last_offset() >= up_to;
  });
  return highest == time.key;
}

Offset Segment::start_of_search(Timestamp timestamp) const {
  const auto is_older = [&](SparseIndex::Entry entry) { return entry.key < timestamp; };
  const std::optional<SparseIndex::Entry> entry = times_.look_up(is_older);
  return entry && confirms(*entry, base_ + entry->value) ? base_ + entry->value : base_;
}

void Segment::truncate(Offset offset) {
  const std::int64_t position = position_of(offset);
  file_->truncate(position);
  offsets_.truncate(position);
  const std::optional<SparseIndex::Entry> last = offsets_.last();
  times_.truncate(last ? last->key + 1 : 0);
  resume();
}

void Segment::sync_with_indexes() {
  sync();
  offsets_.sync();
  times_.sync();
}

void Segment::remove() {
  for (const char* suffix : {".index", ".timeindex", ".log"}) disk_.remove(stem_ + suffix);
}

void Segment::report_damage(std::int64_t position, Offset offset) const {
  refuse_damaged_log(
      disk_, folder_,
      fmt::format("{} is damaged at byte {}, at or after offset {}", location(), position, offset));
}

}  // namespace minikafka
