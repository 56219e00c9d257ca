// replica_log.h: one replica's log, read from its segment files without its broker's help.
//
// So the broker may be dead, frozen, or Apache Kafka. The log remembers where each batch was in its
// file, and each look at the files takes these steps:
//
//   (1) Forget the batches of segments that retention has deleted.
//   (2) Forget batches from the end, until one is still in its place. Truncation took the others.
//   (3) Read on from there.
//
// Invariant: a byte is read once. Only a file that compaction has rewritten, or a stretch that was
//            folded away and is then asked for, makes the log start afresh.
#pragma once

#include <deque>
#include <map>

#include "common/records/batch.h"
#include "common/runtime/disk.h"
#include "scenarios/engine/verdict/record_list.h"

namespace minikafka {

class ReplicaLog {
 public:
  // A picture needs only the tail. However long a log is and however fast it grows, that costs
  // about the same, since all before it may be folded away.
  enum class Extent : std::uint8_t { whole, tail };

  ReplicaLog(const Disk& disk, const TopicPartition& partition, const LabelFinder& find);

  // Returns the records that it has forgotten. Some of them may have been read again.
  std::vector<ListedRecord> refresh(Extent extent = Extent::whole);

  [[nodiscard]] const RecordList& data() const { return data_; }
  [[nodiscard]] bool has_marker_at(Offset offset) const { return markers_.at(offset) != nullptr; }
  // The last few records and markers.
  [[nodiscard]] std::vector<ListedRecord> tail(std::size_t size) const;
  [[nodiscard]] bool has_open_transaction(ProducerId id) const { return open_.contains(id); }
  [[nodiscard]] Offset start() const { return start_; }
  [[nodiscard]] Offset end() const { return end_; }
  // Whether retention or compaction has removed anything.
  [[nodiscard]] bool is_cleaned() const {
    return std::ssize(data_.records()) + std::ssize(markers_.records()) < end_.value;
  }
  [[nodiscard]] std::size_t segment_count() const { return segments_.size(); }
  // Two logs whose last batches have the same offset, epoch and checksum are the same log.
  [[nodiscard]] bool matches(const ReplicaLog& other) const {
    if (batches_.empty() || other.batches_.empty()) return batches_.size() == other.batches_.size();
    return batches_.back().header == other.batches_.back().header;
  }

 private:
  struct Place {
    Offset segment;
    std::int64_t position = 0;
  };
  struct KnownBatch {
    Place place;
    Bytes header;
    Offset transaction_start;  // For a marker: of the transaction that it has ended.

    [[nodiscard]] Batch batch() const { return Batch(header); }
    [[nodiscard]] Place after() const { return {place.segment, place.position + batch().size()}; }
  };

  [[nodiscard]] std::unique_ptr<const File> open(Offset segment) const;
  void forget_all();
  void forget_what_is_gone();
  [[nodiscard]] bool was_rewritten() const;
  [[nodiscard]] bool is_in_place(const KnownBatch& known) const;
  [[nodiscard]] Place next_place() const;
  [[nodiscard]] bool is_far_behind() const;
  [[nodiscard]] Place fold();
  [[nodiscard]] bool read_from(Place place);
  void add_records(Batch batch);
  void add_marker(Batch batch);
  void set_status(ProducerId producer, Offset from, TransactionStatus status);

  const Disk& disk_;
  std::string folder_;
  bool is_internal_;
  const LabelFinder& find_;
  SeenRevision seen_;
  bool wanted_whole_ = false;  // At the last look.

  std::vector<Offset> segments_;
  std::deque<KnownBatch> batches_;
  RecordList data_;
  RecordList markers_;
  std::map<ProducerId, Offset> open_;  // Where each open transaction starts.
  Offset folded_below_;
  Offset start_{0};
  Offset end_{0};
  std::vector<ListedRecord> forgotten_;
};

}  // namespace minikafka
