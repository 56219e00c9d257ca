// It stops one record before an unfinished transaction (point 3).
#include "broker/log/last_stable_offset.h"

namespace minikafka {

Decision<Offset> last_stable_offset(std::span<const TransactionRange> transactions,
                                    Offset high_watermark) {
  Offset stable = high_watermark;
  for (const TransactionRange& range : transactions) {
    const bool ended = range.marker.known() && range.marker < high_watermark;
    if (!ended) stable = std::min(stable, std::max(Offset(0), range.first - 1));
  }
  return stable;
}

}  // namespace minikafka
