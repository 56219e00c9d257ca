#include "scenarios/commands/live/log_tail.h"

#include <deque>
#include <ranges>

#include "broker/log/log_store.h"
#include "common/records/marker.h"
#include "common/records/record.h"
#include "common/records/summary.h"

namespace minikafka::page {
namespace {

// A place in a segment with at least that many batches after it, or else its start.
std::int64_t place_near_end(const Disk& disk, const std::string& segment, std::size_t batches) {
  constexpr std::int64_t entry_bytes = 8;  // A relative offset, and a position.
  const auto index = disk.open_to_read(segment.substr(0, segment.rfind('.')) + ".index");
  const std::int64_t entry =
      index ? index->size() / entry_bytes - static_cast<std::int64_t>(batches) : -1;
  const Bytes position = entry >= 0 ? index->read(entry * entry_bytes + 4, 4) : "";
  return position.size() == 4 ? load_big_endian<std::int32_t>(position.data()) : 0;
}

// The places and sizes of a segment's last whole batches. Only their headers are read.
std::deque<std::pair<std::int64_t, std::int64_t>> last_batches(const File& file,
                                                               std::int64_t position,
                                                               std::size_t most) {
  constexpr std::int64_t window_bytes = 4096;
  std::deque<std::pair<std::int64_t, std::int64_t>> batches;
  Bytes window;
  for (std::int64_t window_at = position;;) {
    if (position - window_at + Batch::header_size > window.size()) {
      window = file.read(window_at = position, window_bytes);
      if (window.size() < Batch::header_size) return batches;
    }
    const std::int64_t size = Batch(BytesView(window).substr(position - window_at)).size();
    if (size < std::int64_t{Batch::header_size} || position + size > file.size()) return batches;
    batches.emplace_back(position, size);
    if (batches.size() > most) batches.pop_front();
    position += size;
  }
}

// Reading backwards, a transaction's marker is met before its records.
class BackwardReader {
 public:
  BackwardReader(std::size_t most, Offset whole) : most_(most), whole_(whole) {}

  [[nodiscard]] bool wants_more() const { return tail.records.size() < most_; }

  void read(Batch batch) {
    tail.end = std::max(tail.end, batch.end_offset());
    if (batch.is_control()) {
      const std::optional<Marker> marker = read_marker(batch);
      if (!marker) return;
      outcomes_[marker->producer_id] =
          marker->commit ? TransactionStatus::committed : TransactionStatus::aborted;
      tail.records.insert(tail.records.begin(), {batch.base_offset(), batch.leader_epoch(), "",
                                                 marker->commit ? TransactionStatus::commit_marker
                                                                : TransactionStatus::abort_marker});
      return;
    }
    const TransactionStatus status =
        batch.is_transactional()
            ? outcomes_.try_emplace(batch.producer_id(), TransactionStatus::open).first->second
            : TransactionStatus::plain;
    auto skip = batch.record_count() - static_cast<std::int64_t>(most_ - tail.records.size());
    auto place = tail.records.begin();
    RecordReader reader(batch);
    while (const RecordView* record = reader.next()) {
      if (skip-- > 0) continue;
      const auto kept = [&](std::string_view text) {
        return record->offset == whole_ ? std::string(text) : short_label(text);
      };
      ListedRecord listed{record->offset, batch.leader_epoch(), kept(label_of(*record)), status};
      if (record->key) listed.key = kept(*record->key);
      listed.tombstone = !record->value;
      place = tail.records.insert(place, std::move(listed)) + 1;
    }
  }

  LogTail tail;

 private:
  std::size_t most_;
  Offset whole_;
  std::map<ProducerId, TransactionStatus> outcomes_;
};

}  // namespace

LogTail read_tail(const Disk& disk, const TopicPartition& partition, std::size_t most,
                  Offset whole) {
  const std::string folder = partition_folder(partition);
  const std::vector<std::string> names = disk.list(folder);
  BackwardReader reader(most, whole);
  for (const std::string& name : names | std::views::reverse) {
    if (!name.ends_with(".log") || !reader.wants_more()) continue;
    // An empty segment's name is where the log ends.
    reader.tail.end = std::max(reader.tail.end, Offset(std::atoll(name.c_str())));
    const std::string path = folder + "/" + name;
    const std::unique_ptr<const File> file = disk.open_to_read(path);
    if (!file) continue;
    const auto batches = last_batches(*file, place_near_end(disk, path, most), most);
    for (const auto& [position, size] : batches | std::views::reverse) {
      if (!reader.wants_more()) break;
      const Bytes bytes = file->read(position, size);
      if (std::ssize(bytes) == size && Batch(bytes).intact()) reader.read(Batch(bytes));
    }
  }
  return std::move(reader.tail);
}

}  // namespace minikafka::page
