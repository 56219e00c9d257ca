// The rule that compaction.h explains.
#include "broker/log/compaction.h"

namespace minikafka {

void Compaction::learn(Batch batch) {
  // An aborted record never counted, so it replaces nothing.
  if (batch.is_control() || is_aborted(batch)) return;
  constexpr std::size_t entry_overhead = 80;
  for (RecordReader records(batch); const RecordView* record = records.next();) {
    if (!record->key) continue;
    const bool is_new = latest_.insert_or_assign(Bytes(*record->key), record->offset).second;
    if (is_new) memory_bytes_ += record->key->size() + entry_overhead;
  }
}

Bytes Compaction::filter(Batch batch, bool ends_segment) {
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

Bytes Compaction::filter_marker(Batch batch, bool needed) {
  // Without its marker, what is left of a transaction would look open to whoever copies the log.
  if (awaiting_marker_.erase(batch.producer_id()) > 0 || needed) return Bytes(batch.bytes());
  // Like a tombstone, it then waits for the readers who have seen the transaction's records.
  if (!delete_horizon(batch)) return filter_batch(batch, {true}, horizon_);
  return is_past_horizon(batch) ? Bytes() : Bytes(batch.bytes());
}

// Not before the round that set it has finished. Until then the log lists the transaction as
// aborted, and a consumer would wait for its marker.
bool Compaction::is_past_horizon(Batch batch) const {
  const std::optional<Timestamp> horizon = delete_horizon(batch);
  return horizon && *horizon <= now_ && batch.end_offset() <= cleaned_end_;
}

bool Compaction::is_aborted(Batch batch) const {
  if (!batch.is_transactional()) return false;
  return std::ranges::any_of(
      log_.transactions.aborted(batch.base_offset(), batch.end_offset()),
      [&](const auto& transaction) { return transaction.producer_id == batch.producer_id(); });
}

bool Compaction::is_producers_last(Batch batch) const {
  const ProducerState* producer = log_.producers.find(batch.producer_id());
  if (producer == nullptr) return false;
  // If a marker raised its epoch and it has written nothing since, that marker is what fences it.
  if (producer->recent.empty()) {
    return batch.is_control() && batch.producer_epoch() == producer->epoch;
  }
  return batch.base_offset() == producer->recent.back().base_offset;
}

}  // namespace minikafka
