// cleaner.h: one round of compaction of one log.
//
//   (1) Read the part that is new since the last round, and learn each key's last offset.
//   (2) Copy a few segments to a draft file, without the records that later ones replace.
//   (3) Swap the draft in (segment_swap.h), and go on with (2) until the end.
//
// Each call of step() does a megabyte, so the broker goes on serving. The newest segment, and all
// from the last stable offset on, is left alone. What is kept is decided in compaction.h.
//
// In Kafka: LogCleaner, which has threads for this.
#pragma once

#include "broker/log/compaction.h"
#include "broker/log/log.h"
#include "common/records/summary.h"

namespace minikafka {

class Cleaner {
 public:
  // The keys of one round take at most this much memory. The rest wait for the next round.
  static constexpr std::size_t max_key_bytes = 128 << 20;

  // Null if the log is not worth compacting now.
  [[nodiscard]] static std::unique_ptr<Cleaner> start(Log& log, const TopicConfig& config,
                                                      Offset last_stable_offset, Timestamp now,
                                                      std::size_t key_bytes = max_key_bytes);
  Cleaner(Log& log, const TopicConfig& config, Offset end, Timestamp now, std::size_t key_bytes);

  enum class Progress : std::uint8_t { working, done, abandoned };
  // It abandons the round if the log has lost records in another way since the round began.
  // With `traced`, it keeps the values of the records that it removes.
  [[nodiscard]] Progress step(bool traced = false);

  [[nodiscard]] Offset end() const { return end_; }
  [[nodiscard]] std::int64_t records_before() const { return records_before_; }
  [[nodiscard]] std::int64_t records_after() const { return records_after_; }
  [[nodiscard]] const std::vector<Bytes>& removed() const { return removed_; }

 private:
  void learn_some();
  void open_draft();
  void copy_some(bool traced);
  void note_removed(Batch before, BytesView after);

  Log& log_;
  std::uint64_t removals_;
  std::int64_t segment_bytes_;
  std::size_t key_bytes_;
  Compaction compaction_;
  Offset end_;
  Offset learned_;
  Offset copied_;
  // The file that is to replace the segments from one offset to the other.
  std::unique_ptr<File> draft_;
  Offset draft_base_;
  Offset draft_end_;
  std::int64_t records_before_ = 0;
  std::int64_t records_after_ = 0;
  std::vector<Bytes> removed_;
};

}  // namespace minikafka
