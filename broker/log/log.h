// log.h: one replica's copy of one partition, on disk.
//
//   orders-0/00000000000000000000.log   00000000000000001200.log
//            ^ start offset                                    ^ end offset: the next record's
//
// A log grows at its end, is cut at its end when it disagrees with a new leader, and loses whole
// segments at its start to retention. DeleteRecords can move the start into a segment, whose file
// then stays until all its records are before the start. A log knows nothing of replication or of
// what is committed.
//
// An append reaches the operating system and no further. Kafka's answer to a lost disk cache is
// other replicas, not a sync. A segment is synced when it ends, so after a crash only the newest
// has to be checked.
//
// In Kafka: UnifiedLog, LocalLog and LogLoader.
// Lesson:   power-loss.
#pragma once

#include <functional>

#include "broker/base/config.h"
#include "broker/log/log_state.h"
#include "broker/log/segment.h"

namespace minikafka {

struct TimedOffset {
  Offset offset;
  Timestamp timestamp = -1;
};

class Log {
 public:
  // Opens or creates the folder. Cuts a torn tail, and throws DiskError at any other damage.
  Log(Disk& disk, Events& events, std::string folder, bool after_clean_shutdown);

  [[nodiscard]] Offset start_offset() const { return start_; }
  [[nodiscard]] Offset end_offset() const { return segments_.back()->end_offset(); }
  [[nodiscard]] std::int64_t unsynced_records() const { return end_offset() - synced_end_; }
  [[nodiscard]] LeaderEpochs& epochs() { return state_.epochs; }
  [[nodiscard]] ProducerStates& producers() { return state_.producers; }
  [[nodiscard]] LogTransactions& transactions() { return state_.transactions; }
  [[nodiscard]] EpochEnd end_of(LeaderEpoch epoch) const {
    return state_.epochs.end_of(epoch, end_offset());
  }
  // Of two replicas' logs, the one for which this is greater has followed the leaders further.
  [[nodiscard]] EpochEnd last_epoch_and_end() const {
    return {state_.epochs.epoch_at(end_offset() - 1), end_offset()};
  }

  // Whole batches, whose offsets are already assigned and do not lie before the end.
  void append(BytesView batches, const TopicConfig& config);

  // Whole batches, from one segment.
  [[nodiscard]] Bytes read(const ReadRange& range) const;
  // The same, for batches that are to leave this broker.
  [[nodiscard]] Fetched fetch(const ReadRange& range) const;
  // Nothing if the two offsets are in different segments.
  [[nodiscard]] std::optional<std::int64_t> bytes_between(Offset from, Offset below) const;
  // Shows `visit` the batches from an offset on, until it returns false.
  void scan(Offset from, const std::function<bool(Batch)>& visit) const;
  // The first record that is at least as new as the timestamp.
  [[nodiscard]] std::optional<TimedOffset> find(Timestamp timestamp) const;

  // Removes the batch that holds this offset, and all after it.
  void truncate(Offset offset);
  // Removes everything, and goes on from this offset.
  void restart_at(Offset offset);
  // Gives up the records before this offset, if it still has any.
  void raise_start(Offset offset);
  // Removes its folder. Destroy it next.
  void remove();

  [[nodiscard]] const Segment& oldest_segment() const { return *segments_.front(); }
  [[nodiscard]] std::int64_t size() const;
  void delete_oldest_segment();

  // For the Cleaner, which writes a draft and has it replace the segments between two offsets.
  [[nodiscard]] const std::vector<std::unique_ptr<Segment>>& segments() const { return segments_; }
  [[nodiscard]] const LogState& state() const { return state_; }
  // Rises whenever truncation or retention removes records.
  [[nodiscard]] std::uint64_t removals() const { return removals_; }
  [[nodiscard]] std::unique_ptr<File> open_draft(Offset base);
  void discard_draft(Offset base);
  void replace_with_draft(Offset base, Offset end);
  // Everything below it has been compacted.
  [[nodiscard]] Offset cleaned_end() const { return cleaned_end_; }
  void set_cleaned_end(Offset offset);

  void sync();
  // Syncs all that the next start trusts after a clean shutdown.
  void close();

 private:
  [[nodiscard]] bool needs_new_segment(BytesView batches, const TopicConfig& config) const;
  [[nodiscard]] const Segment& segment_with(Offset offset) const;
  void set_start(Offset offset);
  void roll();
  void start_segment(Offset base);
  void remove_segments();
  void save_state();
  void rebuild_state();
  [[noreturn]] void report_missing(Offset from, Offset below) const;
  // None if the file is missing.
  [[nodiscard]] Offset load_offset(const char* file) const;
  void save_offset(const char* file, Offset offset);

  Disk& disk_;
  std::string folder_;
  std::vector<std::unique_ptr<Segment>> segments_;  // Never empty.
  LogState state_;
  Offset start_;
  Offset synced_end_;
  Offset cleaned_end_;
  std::uint64_t removals_ = 0;
};

}  // namespace minikafka
