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

inline void Compaction::learn(Batch batch) {
  // An aborted record never counted, so it replaces nothing.
  if (batch.is_control() || is_aborted(batch)) return;
  constexpr std::size_t entry_overhead = 80;
  for (RecordReader records(batch); const RecordView* record = records.next();) {
    if (!record->key) continue;
    const bool is_new = latest_.insert_or_assign(Bytes(*record->key), record->offset).second;
    if (is_new) memory_bytes_ += record->key->size() + entry_overhead;
  }
}

inline Bytes Compaction::filter(Batch batch, bool ends_segment) {
  // Two kinds of batch stay, if only as a header. A replica that copies this log learns a
  // producer's sequence from its last one, and a consumer gets past a gap by the one that ends it.
  const bool needed = ends_segment || is_producers_last(batch);
  if (batch.is_control()) return filter_marker(batch, needed);

  const bool aborted = is_aborted(batch);
  std::vector<bool> keep;
  bool keeps_tombstone = false;
  for (RecordReader records(batch); const RecordView* record = records.next();) {
    const auto latest = latest_.find(Bytes(record->key.value_or("")));
    const bool replaced = latest != latest_.end() && latest->second > record->offset;
    // A tombstone stays for a while, for the readers who have seen the value that it deletes.
    const bool expired = !record->value && is_past_horizon(batch);
    keep.push_back(record->key && !aborted && !replaced && !expired);
    keeps_tombstone |= keep.back() && !record->value;
  }
  if (!contains(keep, true) && !needed) return {};

  if (batch.is_transactional()) awaiting_marker_.insert(batch.producer_id());
  if (keeps_tombstone && !delete_horizon(batch)) return filter_batch(batch, keep, horizon_);
  return contains(keep, false) ? filter_batch(batch, keep) : Bytes(batch.bytes());
}

inline Bytes Compaction::filter_marker(Batch batch, bool needed) {
  // Without its marker, what is left of a transaction would look open to whoever copies the log.
  if (awaiting_marker_.erase(batch.producer_id()) > 0 || needed) return Bytes(batch.bytes());
  // Like a tombstone, it then waits for the readers who have seen the transaction's records.
  if (!delete_horizon(batch)) return filter_batch(batch, {true}, horizon_);
  return is_past_horizon(batch) ? Bytes() : Bytes(batch.bytes());
}

// Not before the round that set it has finished. Until then the log lists the transaction as
// aborted, and a consumer would wait for its marker.
inline bool Compaction::is_past_horizon(Batch batch) const {
  const std::optional<Timestamp> horizon = delete_horizon(batch);
  return horizon && *horizon <= now_ && batch.end_offset() <= cleaned_end_;
}

inline bool Compaction::is_aborted(Batch batch) const {
  if (!batch.is_transactional()) return false;
  return std::ranges::any_of(
      log_.transactions.aborted(batch.base_offset(), batch.end_offset()),
      [&](const auto& transaction) { return transaction.producer_id == batch.producer_id(); });
}

inline bool Compaction::is_producers_last(Batch batch) const {
  const ProducerState* producer = log_.producers.find(batch.producer_id());
  if (producer == nullptr) return false;
  // If a marker raised its epoch and it has written nothing since, that marker is what fences it.
  if (producer->recent.empty()) {
    return batch.is_control() && batch.producer_epoch() == producer->epoch;
  }
  return batch.base_offset() == producer->recent.back().base_offset;
}

}  // namespace minikafka
