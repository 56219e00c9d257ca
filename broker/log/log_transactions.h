// log_transactions.h: the transactions in one log.
//
// All of it is learned from the batches, on followers too. Those that are open decide how far a
// read_committed consumer may read (last_stable_offset.h). Aborted records stay in the log, and are
// sent like any others. With them goes a list of the aborted transactions, and it is the consumer
// that drops them.
//
// In Kafka: ProducerStateManager, TransactionIndex.
// Lesson:   atomic-write.
#pragma once

#include <map>

#include "broker/log/last_stable_offset.h"
#include "common/protocol/fetch.h"
#include "common/records/marker.h"

namespace minikafka {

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

  void observe(Batch batch);

  // Those that are open, or whose markers may be above the high watermark.
  [[nodiscard]] std::vector<TransactionRange> recent() const;

  [[nodiscard]] Offset last_stable_offset(Offset high_watermark) const {
    return minikafka::last_stable_offset(recent(), high_watermark).value;
  }

  // The aborted transactions that a reader of the offsets from `from` to below `to` must know of.
  [[nodiscard]] std::vector<FetchResponse::AbortedTransaction> aborted(Offset from,
                                                                       Offset to) const;

  // Where this producer's open transaction starts, or none.
  [[nodiscard]] Offset open_since(ProducerId producer) const;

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
