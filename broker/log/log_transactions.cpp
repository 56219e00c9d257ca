#include "broker/log/log_transactions.h"

namespace minikafka {

void LogTransactions::observe(Batch batch) {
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

std::vector<TransactionRange> LogTransactions::recent() const {
  std::vector<TransactionRange> ranges;
  ranges.reserve(ending_.size() + open_.size());
  for (const Span& span : ending_) ranges.push_back({span.first, span.marker});
  for (const Span& span : open_) ranges.push_back({span.first, span.marker});
  return ranges;
}

std::vector<FetchResponse::AbortedTransaction> LogTransactions::aborted(Offset from,
                                                                        Offset to) const {
  std::vector<FetchResponse::AbortedTransaction> list;
  for (auto span = std::ranges::lower_bound(aborted_, from, {}, &Span::marker);
       span != aborted_.end(); ++span) {
    if (span->first < to) list.push_back({span->producer_id, span->first});
    if (span->stable_at_end >= to) break;
  }
  return list;
}

Offset LogTransactions::open_since(ProducerId producer) const {
  const auto open = std::ranges::find(open_, producer, &Span::producer_id);
  return open == open_.end() ? Offset{} : open->first;
}

}  // namespace minikafka
