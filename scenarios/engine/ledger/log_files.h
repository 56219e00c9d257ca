// log_files.h: goes to any offset of one replica's log, however long that is.
//
// It finds its way as a broker does: by the segments' names, then by the .index file, and then
// from header to header. It needs no running broker. It sees the files as they were when it first
// opened them, so make a new one for each look.
#pragma once

#include "common/records/record.h"
#include "common/runtime/disk.h"

#include <functional>
#include <ranges>

namespace minikafka {

// The first number from `from` up to `to` that fails the test, or `to`. Those that pass come first.
[[nodiscard]] std::int64_t first_failing(std::int64_t from, std::int64_t to, auto test) {
  const auto numbers = std::views::iota(from, to);
  const auto failing = std::ranges::partition_point(numbers, test);
  return failing != numbers.end() ? *failing : to;
}

class LogFiles {
 public:
  struct Position {
    Offset segment;
    std::int64_t byte = 0;
  };

  // With each header it reads that many bytes, so that many small batches take one read.
  LogFiles(const Disk& disk, std::string folder, std::int64_t read_ahead = 4096);

  // At least one.
  [[nodiscard]] const std::vector<Offset>& segments() const { return segments_; }
  // DeleteRecords may have put the start in the middle of a segment.
  [[nodiscard]] Offset start() const;
  [[nodiscard]] Offset end() {
    (void)header_from(Offset(INT64_MAX));
    return from_;
  }
  [[nodiscard]] Offset compacted_below() const { return number_in("/cleaned.offset"); }

  // The header of the first whole batch that ends after this offset. It lasts until the next call.
  [[nodiscard]] std::optional<Batch> header_from(Offset offset);
  // All of that batch. Empty if there is none.
  [[nodiscard]] Bytes batch_from(Offset offset);
  // Whether a batch is still where it was. If so, the search for the next one starts there.
  [[nodiscard]] bool go_back_to(Position place, BytesView header);
  // Shows `visit` each record from this offset to the end of that batch, with the batch. Returns
  // the offset after it, or none at the end of the log.
  Offset read_batch(Offset offset, const std::function<void(Batch, const RecordView&)>& visit);
  [[nodiscard]] std::int64_t count_records(Offset from, Offset to);

  Position position;           // Of that batch.
  bool missed_a_file = false;  // A broker may delete a segment just as it is read.

 private:
  [[nodiscard]] Offset number_in(const std::string& file) const;
  void open(Offset base);
  void jump_near(Offset offset);
  [[nodiscard]] std::optional<Batch> header_here();

  const Disk& disk_;
  std::string folder_;
  std::int64_t read_ahead_;
  std::vector<Offset> segments_;
  std::unique_ptr<const File> file_;
  Offset from_;  // The offsets between these two need no jump.
  Offset to_;
  Bytes page_;
  std::int64_t page_position_ = 0;
};

}  // namespace minikafka
