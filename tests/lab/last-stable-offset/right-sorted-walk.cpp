// It walks through the transactions from the oldest, and stops at the first unfinished one.
#include "broker/log/last_stable_offset.h"

namespace minikafka {

Decision<Offset> last_stable_offset(std::span<const TransactionRange> transactions,
                                    Offset high_watermark) {
  std::vector<TransactionRange> sorted(transactions.begin(), transactions.end());
  std::ranges::sort(sorted, {}, &TransactionRange::first);
  for (const auto& [first, marker] : sorted) {
    if (first >= high_watermark) break;
    if (marker == Offset{} || marker >= high_watermark) return first;
  }
  return high_watermark;
}

}  // namespace minikafka
