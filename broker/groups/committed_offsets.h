// committed_offsets.h: where should a group go on reading?
//
// A committed offset is a record in __consumer_offsets. So a transaction can write it like any
// other record, and the marker that ends the transaction in that partition decides whether it
// counts. That is all there is to exactly-once: the output and the input's position share one
// commit.
//
// Invariant: of the offsets for a partition that count, the one written last is the committed one.
// In Kafka:  OffsetMetadataManager.
// Lessons:   commit-order, consume-transform-produce.
#pragma once

#include <map>

#include "common/events/wording.h"
#include "common/records/internal_records.h"

namespace minikafka {

class CommittedOffsets {
 public:
  struct Entry : StoredOffset {
    Offset written_at;  // In __consumer_offsets.
  };
  using Entries = std::map<TopicPartition, Entry>;

  // `transaction` is none for a record outside any.
  void replay(const OffsetRecord& record, Offset written_at, ProducerId transaction) {
    if (record.value) {
      Entries& entries = transaction.known() ? pending_[transaction] : committed_;
      entries[record.partition] = {*record.value, written_at};
      return;
    }
    committed_.erase(record.partition);
    for (auto& [producer, entries] : pending_) entries.erase(record.partition);
  }

  // Returns the offsets that were waiting for this marker.
  std::vector<PartitionPosition> end_transaction(ProducerId transaction, bool commit) {
    std::vector<PartitionPosition> ended;
    for (const auto& [partition, entry] : pending_[transaction]) {
      ended.push_back({partition, entry.offset});
      // It is the records' order that counts, not the markers', because compaction goes by that.
      if (commit && committed_[partition].written_at < entry.written_at) {
        committed_[partition] = entry;
      }
    }
    pending_.erase(transaction);
    return ended;
  }

  // A new owner must not start from the committed offset while this holds. The old owner's
  // transaction may yet commit, and the records in between would be processed twice.
  [[nodiscard]] bool is_pending(const TopicPartition& partition) const {
    return std::ranges::any_of(pending_,
                               [&](const auto& entry) { return entry.second.contains(partition); });
  }

  [[nodiscard]] const Entries& committed() const { return committed_; }

  // Those with an offset, committed or pending.
  [[nodiscard]] std::set<TopicPartition> partitions() const {
    std::set<TopicPartition> all;
    for (const auto& [partition, entry] : committed_) all.insert(partition);
    for (const auto& [producer, entries] : pending_) {
      for (const auto& [partition, entry] : entries) all.insert(partition);
    }
    return all;
  }

 private:
  Entries committed_;
  std::map<ProducerId, Entries> pending_;
};

}  // namespace minikafka
