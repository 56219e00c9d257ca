// One round of compaction of one log, done a megabyte at a time so that the broker goes on serving.
// What it keeps is decided in compaction.h. In Kafka: LogCleaner, which has threads for this.
#pragma once

#include "broker/log/compaction.h"
#include "broker/log/log.h"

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
  [[nodiscard]] Progress step();

  [[nodiscard]] Offset end() const { return end_; }
  [[nodiscard]] std::int64_t records_before() const { return records_before_; }
  [[nodiscard]] std::int64_t records_after() const { return records_after_; }

 private:
  void learn_some();
  void open_draft();
  void copy_some();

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
};

}  // namespace minikafka
