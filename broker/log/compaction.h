// compaction.h: which records can a compacted log remove?
//
// If each record is the whole new state of its key, a reader who wants the present state needs only
// each key's last record. A null value, a tombstone, says that the key is gone.
//
//   before   0 a=1   1 b=1   2 a=2   3 b=null   4 c=1
//   after                    2 a=2   3 b=null   4 c=1      offsets never change
//   later                    2 a=2              4 c=1
//
// Invariant: a read_committed reader that takes less than delete.retention.ms to get through the
//            log ends with the same state as it would have without compaction.
// In Kafka:  Cleaner, CleanedTransactionMetadata.
// Lesson:    compaction.
#pragma once

#include <set>
#include <unordered_map>

#include "broker/log/log_state.h"
#include "common/records/record.h"

namespace minikafka {

// One round. It must see nothing at or above the last stable offset, where outcomes are unknown.
class Compaction {
 public:
  // Everything below `cleaned_end` has been through an earlier round.
  Compaction(const LogState& log, Offset cleaned_end, Timestamp now, Duration delete_retention)
      : log_(log),
        cleaned_end_(cleaned_end),
        now_(now),
        horizon_(now + to_millis(delete_retention)) {}

  // First, every batch from `cleaned_end` on.
  void learn(Batch batch);
  [[nodiscard]] std::size_t memory_bytes() const { return memory_bytes_; }

  // Then every batch from the log's start to the last one learned. Returns what is left of it.
  [[nodiscard]] Bytes filter(Batch batch, bool ends_segment);

 private:
  [[nodiscard]] bool is_aborted(Batch batch) const;
  [[nodiscard]] bool is_producers_last(Batch batch) const;
  [[nodiscard]] bool is_past_horizon(Batch batch) const;
  [[nodiscard]] Bytes filter_marker(Batch batch, bool needed);

  const LogState& log_;
  Offset cleaned_end_;
  Timestamp now_;
  Timestamp horizon_;
  std::unordered_map<Bytes, Offset> latest_;  // Only looked up, so its order cannot matter.
  std::size_t memory_bytes_ = 0;
  std::set<ProducerId> awaiting_marker_;  // Something of their current transaction was kept.
};

}  // namespace minikafka
