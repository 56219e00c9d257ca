// What one replica's segment files hold, as records that can be found by their labels.
#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "common/base/types.h"
#include "common/records/batch.h"
#include "common/records/summary.h"
#include "common/runtime/disk.h"

namespace minikafka {

// How a record stands to transactions. A plain one is in none, and the last two end one.
enum class TransactionStatus : std::uint8_t {
  plain,
  open,
  committed,
  aborted,
  commit_marker,
  abort_marker
};

// A label that is longer than any script's is cut to that length, and ends in a checksum.
[[nodiscard]] std::string short_label(std::string_view label);
// With the user's program in a script, a label is only a part of a value. Otherwise this is null.
using LabelFinder = std::function<std::vector<std::string>(BytesView text)>;

// At least one.
[[nodiscard]] std::vector<std::string> labels_of(const auto& record, const LabelFinder& find) {
  std::vector<std::string> labels;
  if (find && record.value) labels = find(*record.value);
  if (labels.empty()) labels.push_back(short_label(label_of(record)));
  return labels;
}

struct ListedRecord {
  Offset offset;
  LeaderEpoch epoch;
  std::string label;
  TransactionStatus status = TransactionStatus::plain;
  Sequence sequence;  // None without idempotence.
  std::optional<std::string> key;
  bool tombstone = false;  // Its value is null, and its label has the key.
};

// The copies of one record, in a log or in all of a topic's logs.
struct Copies {
  std::int64_t count = 0;
  std::int64_t aborted = 0;
  const ListedRecord* first = nullptr;  // In one log: the first of those that are not aborted.
  bool known = true;                    // False if a partition that may hold one has no leader.

  [[nodiscard]] std::int64_t live() const { return count - aborted; }
};

// Records in the order of a log, or of a consumer's reading, that can also be found by label.
class RecordList {
 public:
  void add(ListedRecord record) {
    places_[record.label].push_back(records_.size());
    records_.push_back(std::move(record));
  }
  void set_status(std::size_t place, TransactionStatus status) { records_[place].status = status; }

  [[nodiscard]] const std::vector<ListedRecord>& records() const { return records_; }
  // Null unless the list is a log's, and has a record there.
  [[nodiscard]] const ListedRecord* at(Offset offset) const {
    const auto found = std::ranges::lower_bound(records_, offset, {}, &ListedRecord::offset);
    return found != records_.end() && found->offset == offset ? &*found : nullptr;
  }
  [[nodiscard]] Copies copies(const std::string& label) const {
    Copies copies;
    const auto found = places_.find(label);
    if (found == places_.end()) return copies;
    for (const std::size_t place : found->second) {
      ++copies.count;
      if (records_[place].status == TransactionStatus::aborted) {
        ++copies.aborted;
      } else if (copies.first == nullptr) {
        copies.first = &records_[place];
      }
    }
    return copies;
  }
  [[nodiscard]] std::vector<std::string> labels() const {
    std::vector<std::string> labels;
    for (const ListedRecord& record : records_) labels.push_back(record.label);
    return labels;
  }

 private:
  std::vector<ListedRecord> records_;
  std::unordered_map<std::string, std::vector<std::size_t>> places_;
};

// One replica's log, read from its segment files without its broker's help, so the broker may be
// dead, frozen, or Apache Kafka. What has been read is kept, and only what is new is read again.
class ReplicaLog {
 public:
  // Returns the records that it had read before, if the files may have lost some of them.
  RecordList refresh(const Disk& disk, const TopicPartition& partition,
                     const LabelFinder& find = nullptr);

  [[nodiscard]] const RecordList& data() const { return data_; }
  [[nodiscard]] bool has_marker_at(Offset offset) const {
    return std::ranges::binary_search(markers_, offset, {}, &ListedRecord::offset);
  }
  // The last few records and markers.
  [[nodiscard]] std::vector<ListedRecord> tail(std::ptrdiff_t size) const;
  [[nodiscard]] bool has_open_transaction(ProducerId id) const { return open_.contains(id); }
  [[nodiscard]] Offset start() const { return start_; }
  [[nodiscard]] Offset end() const { return end_; }
  // Whether retention or compaction has removed anything.
  [[nodiscard]] bool is_cleaned() const {
    return std::ssize(data_.records()) + std::ssize(markers_) < end_.value;
  }
  [[nodiscard]] std::size_t segment_count() const { return sizes_.size(); }
  // Two logs whose last batches have the same offset, epoch and checksum are the same log.
  [[nodiscard]] bool matches(const ReplicaLog& other) const { return header_ == other.header_; }

 private:
  RecordList read_files(const Disk& disk, const TopicPartition& partition, const LabelFinder& find);
  [[nodiscard]] bool still_there(const Disk& disk, const std::vector<std::string>& segments) const;
  // False if the file ends in something other than a whole batch.
  bool read_segment(const File& file, const std::string& path, const LabelFinder& find);
  void read_batch(Batch batch, const LabelFinder& find);
  void end_transaction(Batch marker, bool commit);

  SeenRevision seen_;
  RecordList data_;
  std::vector<ListedRecord> markers_;
  std::map<ProducerId, std::vector<std::size_t>> open_;  // Each open transaction's places in data_.
  Offset start_{0};
  Offset end_{0};
  std::map<std::string, std::int64_t> sizes_;  // Of each file, when it was last read.
  // The last batch that was read: its file, its place there, and its header.
  std::string segment_;
  std::int64_t position_ = 0;
  Bytes header_;
};

}  // namespace minikafka
