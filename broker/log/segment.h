// segment.h: one file of a log.
//
// A segment is record batches laid end to end, exactly as they travel, in a file named after the
// first offset that it may hold: 00000000000000000000.log. Only the newest segment grows.
//
// So a fetch needs no more than a stretch of the file, and the operating system can send that to a
// socket without this process seeing the bytes. Only the first reader of a stretch waits for a
// check.
//
// Invariant: no batch leaves a segment unless its checksum and its place in the order have been
//            found right since the segment was opened.
// In Kafka:  LogSegment.
#pragma once

#include "broker/log/checked_stretches.h"
#include "broker/log/sparse_index.h"
#include "common/protocol/message.h"
#include "common/records/batch.h"

namespace minikafka {

// "orders-0/00000000000000000042" followed by the suffix.
[[nodiscard]] std::string log_file_name(const std::string& folder, Offset offset,
                                        std::string_view suffix);
// The offsets that name a folder's files with that suffix, in order.
[[nodiscard]] std::vector<Offset> log_file_offsets(const Disk& disk, const std::string& folder,
                                                   std::string_view suffix);

// Throws DiskError, with what a person can do about it.
[[noreturn]] void refuse_damaged_log(const std::string& what);

struct ReadRange {
  Offset from;   // The batch that holds this offset is the first.
  Offset below;  // No batch reaches this one.
  std::int64_t max_bytes = 0;
  bool at_least_one = true;  // Even a batch above max_bytes, or a reader would be stuck.
};

struct Fetched {
  Records records;
  Offset end;  // No record among them reaches it.
};

class Segment {
 public:
  // Opens or creates the files. If they existed, call resume() or recover() next.
  Segment(Disk& disk, const std::string& folder, Offset base);

  // For a segment that was synced: trusts the index, and reads only the batches after it.
  void resume();
  // After a crash: checks every batch and rebuilds the indexes. Returns how many bytes of a
  // half-written batch it cut from the end.
  std::int64_t recover();

  [[nodiscard]] Offset base_offset() const { return base_; }
  [[nodiscard]] Offset end_offset() const { return end_; }
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] Timestamp max_timestamp() const { return max_timestamp_; }
  // What its age is counted from. If no record has a timestamp, that is the time of the last write.
  [[nodiscard]] Timestamp newest_time() const {
    return max_timestamp_ >= 0 ? max_timestamp_ : file_->modified();
  }
  // How many milliseconds it would span with this batch in it.
  [[nodiscard]] std::int64_t span_with(Batch batch) const;
  [[nodiscard]] std::string location() const { return disk_.locate(stem_ + ".log"); }

  void append(BytesView batches);
  [[nodiscard]] Bytes read(const ReadRange& range) const { return read_checked(locate(range)); }
  // The same batches, which may be left in the file.
  [[nodiscard]] Fetched fetch(const ReadRange& range) const;
  // Where in the file the batch that holds this offset starts.
  [[nodiscard]] std::int64_t position_of(Offset offset) const;
  // An offset such that no record before it is as new as the timestamp.
  [[nodiscard]] Offset start_of_search(Timestamp timestamp) const;
  // Removes the batch that holds this offset, and all after it.
  void truncate(Offset offset);

  void sync() { file_->sync(); }
  void sync_with_indexes();
  void remove();

 private:
  // A place between two batches. Those before it end at or below the offset, and the next above it.
  struct Place {
    Offset offset;
    std::int64_t position = 0;
  };
  struct Stretch {
    Place from;
    Place to;

    [[nodiscard]] std::int64_t size() const { return to.position - from.position; }
  };

  [[nodiscard]] Stretch locate(const ReadRange& range) const;
  [[nodiscard]] std::int64_t indexed_position(auto test) const;
  [[nodiscard]] Place skip_until(std::int64_t position, auto is_wanted) const;
  [[nodiscard]] Bytes read_checked(const Stretch& stretch) const;
  void add_to_index(Batch batch);
  void index_rest_of_file();
  [[nodiscard]] bool intact_batch_follows() const;
  void note_first(Batch batch);
  [[noreturn]] void report_damage(std::int64_t position, Offset offset) const;

  Disk& disk_;
  std::string stem_;
  std::shared_ptr<File> file_;
  SparseIndex offsets_;
  SparseIndex times_;
  Offset base_;
  Offset end_;
  std::int64_t size_ = 0;  // Of the batches taken in.
  std::int64_t last_indexed_ = 0;
  Timestamp first_time_ = -1;  // Its first batch's timestamp or, without one, the file's time then.
  Timestamp max_timestamp_ = -1;
  Timestamp indexed_timestamp_ = -1;
  // Where the last read ended and the last append began. The next read often starts at one of them.
  mutable Place after_read_;
  Place before_append_;
  mutable CheckedStretches checked_;
};

}  // namespace minikafka
