#include "scenarios/engine/ledger/replica_log.h"

#include "broker/log/log_store.h"
#include "common/records/marker.h"
#include "common/records/record.h"
#include "common/records/summary.h"
#include "scenarios/engine/script/script.h"

namespace minikafka {

std::string short_label(std::string_view label) {
  if (std::ssize(label) <= script_limits::label_bytes) return std::string(label);
  return fmt::format("{}~{:08x}", label.substr(0, script_limits::label_bytes - 9), crc32c(label));
}

RecordList ReplicaLog::refresh(const Disk& disk, const TopicPartition& partition,
                               const LabelFinder& find) {
  SeenRevision seen = seen_;
  if (!seen.is_new(disk.revision())) return {};
  RecordList before = read_files(disk, partition, find);
  seen_ = seen;  // Not sooner, since reading may start afresh.
  return before;
}

RecordList ReplicaLog::read_files(const Disk& disk, const TopicPartition& partition,
                                  const LabelFinder& find) {
  const std::string folder = partition_folder(partition);
  std::vector<std::string> segments;
  const std::vector<std::string> names = disk.list(folder);
  for (const std::string& name : names) {
    if (name.ends_with(".log")) segments.push_back(folder + "/" + name);
  }
  RecordList before;
  if (!still_there(disk, segments)) before = std::exchange(*this, {}).data_;
  if (segments.empty()) return before;

  const auto base_offset = [&](const std::string& path) {
    return Offset(std::atoll(path.c_str() + folder.size() + 1));
  };
  start_ = base_offset(segments.front());
  for (const std::string& path : segments) {
    if (path < segment_) continue;
    const std::unique_ptr<const File> file = disk.open_to_read(path);
    // A real broker may have deleted it just now. What was read so far is then no whole log.
    if (!file && disk.list(folder) != names) {
      RecordList meanwhile = read_files(disk, partition, find);
      return before.records().empty() ? meanwhile : before;
    }
    if (!file) return before;
    sizes_[path] = file->size();
    if (!read_segment(*file, path, find)) return before;
  }
  // The newest segment may be empty. Then the log ends where its name says that it starts.
  end_ = std::max(end_, base_offset(segments.back()));
  return before;
}

// Truncation, a loss of power, retention and compaction all take away what was read.
bool ReplicaLog::still_there(const Disk& disk, const std::vector<std::string>& segments) const {
  if (header_.empty() || segments.empty() || segments.front() != sizes_.begin()->first) {
    return false;
  }
  for (const auto& [path, size] : sizes_) {
    const std::unique_ptr<const File> file = disk.open_to_read(path);
    if (!file || (path < segment_ && file->size() != size)) return false;
    if (path != segment_) continue;
    if (file->size() < std::max<std::int64_t>(size, position_ + Batch(header_).size()) ||
        file->read(position_, Batch::header_size) != header_) {
      return false;
    }
  }
  return true;
}

bool ReplicaLog::read_segment(const File& file, const std::string& path, const LabelFinder& find) {
  std::int64_t position = path == segment_ ? position_ + Batch(header_).size() : 0;
  while (position < file.size()) {
    const Bytes header = file.read(position, Batch::header_size);
    if (header.size() < Batch::header_size) return false;
    const std::int64_t size = Batch(header).size();
    if (size < std::ssize(header) || size > file.size() - position) return false;
    const Bytes bytes = file.read(position, size);
    if (std::ssize(bytes) < size || !Batch(bytes).intact()) return false;

    read_batch(Batch(bytes), find);
    segment_ = path;
    position_ = position;
    header_ = header;
    position += size;
  }
  return true;
}

void ReplicaLog::read_batch(Batch batch, const LabelFinder& find) {
  end_ = batch.end_offset();
  if (batch.is_control()) {
    if (const std::optional<Marker> marker = read_marker(batch)) {
      end_transaction(batch, marker->commit);
    }
    return;
  }
  RecordReader reader(batch);
  while (const RecordView* record = reader.next()) {
    ListedRecord listed{record->offset, batch.leader_epoch()};
    if (record->key) listed.key = short_label(*record->key);
    listed.tombstone = !record->value;
    if (batch.first_sequence().known()) {
      listed.sequence = advance(batch.first_sequence(), record->offset - batch.base_offset());
    }
    if (batch.is_transactional()) listed.status = TransactionStatus::open;
    for (std::string& label : labels_of(*record, find)) {
      if (batch.is_transactional()) open_[batch.producer_id()].push_back(data_.records().size());
      listed.label = std::move(label);
      data_.add(listed);
    }
  }
}

void ReplicaLog::end_transaction(Batch marker, bool commit) {
  markers_.push_back({marker.base_offset(), marker.leader_epoch(), commit ? "commit" : "abort",
                      commit ? TransactionStatus::commit_marker : TransactionStatus::abort_marker});
  for (const std::size_t place : open_[marker.producer_id()]) {
    data_.set_status(place, commit ? TransactionStatus::committed : TransactionStatus::aborted);
  }
  open_.erase(marker.producer_id());
}

std::vector<ListedRecord> ReplicaLog::tail(std::ptrdiff_t size) const {
  std::vector<ListedRecord> tail;
  for (const std::vector<ListedRecord>* list : {&data_.records(), &markers_}) {
    tail.insert(tail.end(), list->end() - std::min<std::ptrdiff_t>(size, std::ssize(*list)),
                list->end());
  }
  std::ranges::sort(tail, {}, &ListedRecord::offset);
  tail.erase(tail.begin(), tail.end() - std::min<std::ptrdiff_t>(size, std::ssize(tail)));
  return tail;
}

}  // namespace minikafka
