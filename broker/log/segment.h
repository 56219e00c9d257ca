// segment.h: one file of a log.
//
// A segment is record batches laid end to end, exactly as they travel, in a file named after the
// first offset that it may hold: 00000000000000000000.log. Only the newest segment grows.
//
// So a fetch needs no more than a stretch of the file. Kafka has the operating system send that to
// the socket, and never sees the bytes. Here they are read and checked every time, because a file
// can change at any moment, and many clients do not check what they get.
//
// Invariant: a batch leaves a segment only if this read found its checksum and its place right.
// In Kafka:  LogSegment.
#pragma once

#include "broker/log/sparse_index.h"
#include "common/records/batch.h"

namespace minikafka {

// "orders-0/00000000000000000042" followed by the suffix.
[[nodiscard]] std::string log_file_name(const std::string& folder, Offset offset,
                                        std::string_view suffix);
// The offsets that name a folder's files with that suffix, in order.
[[nodiscard]] std::vector<Offset> log_file_offsets(const Disk& disk, const std::string& folder,
                                                   std::string_view suffix);

// Throws DiskError, with what a person can do about it.
[[noreturn]] void refuse_damaged_log(const Disk& disk, const std::string& folder,
                                     const std::string& what);

struct ReadRange {
  Offset from;   // The batch that holds this offset is the first.
  Offset below;  // No batch reaches this one.
  std::int64_t max_bytes = 0;
  bool at_least_one = true;  // Even a batch above max_bytes, or a reader would be stuck.
};

struct Fetched {
  SharedBytes batches;
  Offset end;  // No record among them reaches it.
};

class Segment {
 public:
  // Opens or creates the files. If they existed, call resume() or recover() next.
  Segment(Disk& disk, const std::string& folder, Offset base);

  // For a segment that was synced: reads only the batches at the ends of its indexes.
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
  [[nodiscard]] Fetched read(const ReadRange& range) const;
  // Where in the file the batch that holds this offset starts.
  [[nodiscard]] std::int64_t position_of(Offset offset) const { return place_of(offset).position; }
  // An offset such that no record before it is as new as the timestamp.
  [[nodiscard]] Offset start_of_search(Timestamp timestamp) const;
  // Removes the batch that holds this offset, and all after it.
  void truncate(Offset offset);

  void sync() { file_->sync(); }
  void sync_with_indexes();
  void remove();
  [[noreturn]] void report_damage(std::int64_t position, Offset offset) const;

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

  [[nodiscard]] Place place_of(Offset offset) const;
  [[nodiscard]] Stretch locate(const ReadRange& range) const;
  [[nodiscard]] std::int64_t indexed_position(auto test) const;
  [[nodiscard]] Place skip_until(std::int64_t position, auto is_wanted) const;
  [[nodiscard]] bool confirms(SparseIndex::Entry time, Offset up_to) const;
  void resume_from_indexes();
  void add_to_index(Batch batch);
  void index_rest_of_file();
  [[nodiscard]] bool intact_batch_follows() const;
  void note_first(Batch batch);

  Disk& disk_;
  std::string folder_;
  std::string stem_;
  std::unique_ptr<File> file_;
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
};

}  // namespace minikafka
