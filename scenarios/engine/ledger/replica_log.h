// replica_log.h: one replica's log, read from its segment files without its broker's help.
//
// So the broker may be dead, frozen, or Apache Kafka. The log remembers where each batch was in its
// file, and each look at the files takes these steps:
//
//   (1) Forget the batches of segments that retention has deleted.
//   (2) Forget batches from the end, until one is still in its place. Truncation took the others.
//   (3) Read on from there.
//
// Invariant: a byte is read once. Only a file that compaction has rewritten, or a truncation of
//            more than is remembered, makes the log start afresh.
#pragma once

#include <deque>
#include <map>

#include "scenarios/engine/ledger/log_files.h"
#include "scenarios/engine/verdict/record_list.h"

namespace minikafka {

class ReplicaLog {
 public:
  // How much of it is kept. A live cluster's logs have no end.
  enum class Extent : std::uint8_t {
    whole,
    thinned,  // The newest records. Of the others, those that are asked for, or a coordinator's
              // state.
    tail,     // Enough for a picture. What comes before that is not even read.
  };
  static constexpr std::int64_t newest_kept = 2000;  // At least, when it is thinned.

  ReplicaLog(const Disk& disk, TopicPartition partition, const LabelFinder& find,
             Extent extent = Extent::whole, LabelTest is_asked_for = nullptr)
      : disk_(disk),
        partition_(std::move(partition)),
        find_(find),
        extent_(extent),
        is_asked_for_(std::move(is_asked_for)) {}

  // Returns the records that are gone from the files. Some of them may have been read again.
  std::vector<ListedRecord> refresh();

  [[nodiscard]] const RecordList& data() const { return data_; }
  [[nodiscard]] bool has_marker_at(Offset offset) const { return markers_.at(offset) != nullptr; }
  // The last few records and markers.
  [[nodiscard]] std::vector<ListedRecord> tail(std::size_t size) const;
  [[nodiscard]] bool has_open_transaction(ProducerId id) const { return open_.contains(id); }
  [[nodiscard]] Offset start() const { return segments_.front(); }
  // The newest segment may be empty. Then the log ends where its name says that it starts.
  [[nodiscard]] Offset end() const { return std::max(segments_.back(), next_offset()); }
  // Whether retention or compaction has removed anything.
  [[nodiscard]] bool is_cleaned() const {
    return std::ssize(data_.records()) + std::ssize(markers_.records()) < end().value;
  }
  [[nodiscard]] std::size_t segment_count() const { return segments_.size(); }
  // Two logs whose last batches have the same offset, epoch and checksum are the same log.
  [[nodiscard]] bool matches(const ReplicaLog& other) const {
    if (batches_.empty() || other.batches_.empty()) return batches_.size() == other.batches_.size();
    return batches_.back().header == other.batches_.back().header;
  }

 private:
  struct KnownBatch {
    LogFiles::Position place;
    Bytes header;
    Offset transaction_start;  // For a marker: of the transaction that it has ended.

    [[nodiscard]] Batch batch() const { return Batch(header); }
    [[nodiscard]] bool is_in(LogFiles& files) const { return files.go_back_to(place, header); }
  };

  [[nodiscard]] Offset next_offset() const {
    return batches_.empty() ? kept_from_ : batches_.back().batch().end_offset();
  }
  void forget_all();
  void forget_what_is_gone(LogFiles& files);
  [[nodiscard]] bool was_rewritten(LogFiles& files) const;
  void read_on(LogFiles& files);
  void thin_out(Offset below);
  void add_records(Batch batch);
  void add_marker(Batch batch);
  void set_status(ProducerId producer, Offset from, TransactionStatus status);

  const Disk& disk_;
  TopicPartition partition_;
  const LabelFinder& find_;
  Extent extent_;
  LabelTest is_asked_for_;
  SeenRevision seen_;

  std::vector<Offset> segments_{Offset(0)};
  std::deque<KnownBatch> batches_;
  RecordList data_;
  RecordList markers_;
  std::map<ProducerId, Offset> open_;  // Where each open transaction starts.
  Offset kept_from_{0};                // From here on, nothing is left out.
  std::vector<ListedRecord> forgotten_;
};

}  // namespace minikafka
