#include "scenarios/engine/ledger/log_files.h"

#include "broker/log/segment.h"
#include "common/base/text.h"

namespace minikafka {

LogFiles::LogFiles(const Disk& disk, std::string folder, std::int64_t read_ahead)
    : disk_(disk), folder_(std::move(folder)), read_ahead_(read_ahead) {
  segments_ = log_file_offsets(disk, folder_, ".log");
  if (segments_.empty()) segments_.emplace_back(0);
}

Offset LogFiles::number_in(const std::string& file) const {
  return Offset(parse_integer(read_file(disk_, folder_ + file).value_or("")).value_or(0));
}

Offset LogFiles::start() const { return std::max(segments_.front(), number_in("/start.offset")); }

void LogFiles::open(Offset base) {
  file_ = disk_.open_to_read(log_file_name(folder_, base, ".log"));
  missed_a_file |= !file_;
  position = {from_ = to_ = base};
  page_.clear();
}

// An entry of the index has an offset, counted from the segment's, and a position.
void LogFiles::jump_near(Offset offset) {
  const Offset segment =
      *std::prev(std::upper_bound(segments_.begin() + 1, segments_.end(), offset));
  open(segment);
  if (offset <= segment) return;
  const auto index = disk_.open_to_read(log_file_name(folder_, segment, ".index"));
  const auto number = [&](std::int64_t place) {
    const Bytes bytes = index->read(4 * place, 4);
    return bytes.size() == 4 ? load_big_endian<std::int32_t>(bytes.data()) : 0;
  };
  const std::int64_t before = first_failing(0, index ? index->size() / 8 : 0, [&](auto entry) {
    return segment + number(2 * entry) <= offset;
  });
  if (before == 0) return;
  from_ = to_ = segment + number(2 * before - 2);
  position.byte = std::max(number(2 * before - 1), 0);
}

// Nothing unless a whole batch starts here. The broker may be in the middle of a write.
std::optional<Batch> LogFiles::header_here() {
  constexpr auto header_size = static_cast<std::int64_t>(Batch::header_size);
  const std::int64_t at = position.byte;
  const auto is_in_page = [&] {
    return at >= page_position_ && at + header_size <= page_position_ + std::ssize(page_);
  };
  if (file_ && !is_in_page()) page_ = file_->read(page_position_ = at, read_ahead_);
  if (!is_in_page()) return std::nullopt;
  const Batch header(BytesView(page_).substr(at - page_position_, header_size));
  const bool whole = header.size() >= header_size && header.size() <= file_->size() - at;
  return whole && header.magic() == Batch::current_magic ? std::optional(header) : std::nullopt;
}

bool LogFiles::go_back_to(Position place, BytesView header) {
  if (!file_ || place.segment != position.segment) open(place.segment);
  position = place;
  const std::optional<Batch> found = header_here();
  const bool is_there = found && found->bytes() == header;
  from_ = is_there ? found->base_offset() : Offset();
  to_ = is_there ? found->end_offset() : Offset();
  return is_there;
}

// As for a broker that recovers, the log ends at bytes that are no batch.
std::optional<Batch> LogFiles::header_from(Offset offset) {
  if (!file_ || offset < from_ || offset > to_) jump_near(offset);
  while (true) {
    if (const std::optional<Batch> header = header_here()) {
      to_ = header->end_offset();
      if (to_ > offset) return header;
      from_ = to_;
      position.byte += header->size();
    } else if (position.segment < segments_.back() && (!file_ || position.byte >= file_->size())) {
      open(*std::ranges::upper_bound(segments_, position.segment));
    } else {
      return std::nullopt;
    }
  }
}

Bytes LogFiles::batch_from(Offset offset) {
  const std::optional<Batch> header = header_from(offset);
  if (!header) return {};
  Bytes bytes = file_->read(position.byte, header->size());
  // A broker may have cut the file since the header was read.
  if (!bytes.starts_with(header->bytes()) || std::ssize(bytes) < header->size()) bytes.clear();
  return bytes;
}

Offset LogFiles::read_batch(Offset offset,
                            const std::function<void(Batch, const RecordView&)>& visit) {
  const Bytes bytes = batch_from(offset);
  if (bytes.empty()) return {};
  if (!Batch(bytes).intact()) throw DiskError(disk_.locate(folder_) + " has a damaged batch");
  RecordReader reader{Batch(bytes)};
  while (const RecordView* record = reader.next()) {
    if (record->offset >= offset) visit(Batch(bytes), *record);
  }
  return to_;
}

// Only a batch that lies across an end is opened.
std::int64_t LogFiles::count_records(Offset from, Offset to) {
  std::int64_t count = 0;
  for (; from < to; from = to_) {
    const std::optional<Batch> header = header_from(from);
    if (!header) break;
    if (header->is_control()) continue;
    if (header->base_offset() >= from && to_ <= to) {
      count += header->record_count();
    } else {
      read_batch(from, [&](Batch, const RecordView& each) { count += each.offset < to ? 1 : 0; });
    }
  }
  return count;
}

}  // namespace minikafka
