// It takes the lowest start of any transaction without a committed marker.
#include "broker/log/last_stable_offset.h"

namespace minikafka {

Decision<Offset> last_stable_offset(std::span<const TransactionRange> transactions,
                                    Offset high_watermark) {
  Offset stable = high_watermark;
  for (const TransactionRange& range : transactions) {
    const bool ended = range.marker.known() && range.marker < high_watermark;
    if (!ended) stable = std::min(stable, range.first);
  }
  return stable;
}

}  // namespace minikafka
