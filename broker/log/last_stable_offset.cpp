// The rule that last_stable_offset.h explains.
#include "broker/log/last_stable_offset.h"

namespace minikafka {

Decision<Offset> last_stable_offset(std::span<const TransactionRange> transactions,
                                    Offset high_watermark) {
  Offset stable = high_watermark;
  for (const auto& [first, marker] : transactions) {
    // A marker above the high watermark could still be lost, so it has ended nothing yet.
    const bool has_ended = marker.known() && marker < high_watermark;
    if (!has_ended) stable = std::min(stable, first);
  }
  return stable;
}

}  // namespace minikafka
