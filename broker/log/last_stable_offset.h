// last_stable_offset.h: how much of a partition may a read_committed consumer read?
//
// Records are delivered in order, and nobody knows yet whether an open transaction's will count. So
// such a consumer stops at the first record of the oldest one, and everything behind it waits too,
// whoever wrote it.
//
//   offset     0     1     2     3        4     5
//   log        a1    b1    x     abort a  b2    y       a and b are transactions
//                    ^ last stable offset                ^ high watermark 6
//
// Aborted records stay in the log and are sent like any others. With them goes a list of the
// aborted transactions, here (a, from offset 0), and it is the consumer that drops them.
//
// Invariant: every transaction that starts below it has a marker below the high watermark.
// In Kafka:  ProducerStateManager.firstUnstableOffset, TransactionIndex.
// Lessons:   atomic-write, open-transaction.
#pragma once

#include <map>

#include "common/events/event.h"
#include "common/protocol/fetch.h"
#include "common/records/marker.h"

namespace minikafka {

// The transactions in one log. All of it is learned from the batches, on followers too.
class LogTransactions {
 public:
  struct Span {
    ProducerId producer_id;
    Offset first;
    Offset marker;         // None while it is open.
    Offset stable_at_end;  // No transaction that ended later starts before this offset.

    static void fields(auto& self, auto& field) {
      field("producer_id", self.producer_id);
      field("first", self.first);
      field("marker", self.marker);
      field("stable_at_end", self.stable_at_end);
    }
  };

  void observe(Batch batch) {
    if (!batch.is_transactional()) return;
    const auto open = std::ranges::find(open_, batch.producer_id(), &Span::producer_id);
    if (!batch.is_control()) {
      if (open == open_.end()) open_.push_back({batch.producer_id(), batch.base_offset()});
      return;
    }
    // A marker may come twice, or to a partition that the producer added and never wrote to.
    const std::optional<Marker> marker = read_marker(batch);
    if (open == open_.end() || !marker) return;
    Span ended{open->producer_id, open->first, batch.base_offset()};
    open_.erase(open);
    ended.stable_at_end = open_.empty() ? batch.end_offset() : open_.front().first;
    ending_.push_back(ended);
    if (!marker->commit) aborted_.push_back(ended);
  }

  // The transaction that holds the last stable offset below the high watermark, if one does.
  [[nodiscard]] Decision<const Span*> oldest_undecided(Offset high_watermark) const {
    const Span* oldest = open_.empty() ? nullptr : &open_.front();
    // A marker above the high watermark could still be lost, so it has ended nothing yet.
    for (const Span& span : ending_) {
      if (span.marker < high_watermark) continue;
      if (oldest == nullptr || span.first < oldest->first) oldest = &span;
    }
    if (oldest != nullptr && oldest->first < high_watermark) return oldest;
    return nullptr;
  }

  [[nodiscard]] Offset last_stable_offset(Offset high_watermark) const {
    const Span* oldest = oldest_undecided(high_watermark).value;
    return oldest != nullptr ? oldest->first : high_watermark;
  }

  // The aborted transactions that a reader of the offsets from `from` to below `to` must know of.
  [[nodiscard]] std::vector<FetchResponse::AbortedTransaction> aborted(Offset from,
                                                                       Offset to) const {
    std::vector<FetchResponse::AbortedTransaction> list;
    for (auto span = std::ranges::lower_bound(aborted_, from, {}, &Span::marker);
         span != aborted_.end(); ++span) {
      if (span->first < to) list.push_back({span->producer_id, span->first});
      if (span->stable_at_end >= to) break;
    }
    return list;
  }

  // Where this producer's open transaction starts, or none.
  [[nodiscard]] Offset open_since(ProducerId producer) const {
    const auto open = std::ranges::find(open_, producer, &Span::producer_id);
    return open == open_.end() ? Offset{} : open->first;
  }

  void on_high_watermark(Offset offset) { forget_ended_below(ending_, offset); }
  // Retention or compaction has removed the aborted records below this offset.
  void on_cleaned(Offset offset) { forget_ended_below(aborted_, offset); }

  static void fields(auto& self, auto& field) {
    field("open", self.open_);
    field("ending", self.ending_);
    field("aborted", self.aborted_);
  }

 private:
  static void forget_ended_below(std::vector<Span>& spans, Offset offset) {
    spans.erase(spans.begin(), std::ranges::lower_bound(spans, offset, {}, &Span::marker));
  }

  std::vector<Span> open_;     // Oldest first.
  std::vector<Span> ending_;   // Their markers may be above the high watermark. In marker order.
  std::vector<Span> aborted_;  // In marker order.
};

}  // namespace minikafka
