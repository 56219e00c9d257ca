// It returns an unfinished transaction's start even above the high watermark (point 1).
#include "broker/log/last_stable_offset.h"

namespace minikafka {

Decision<Offset> last_stable_offset(std::span<const TransactionRange> transactions,
                                    Offset high_watermark) {
  Offset stable;
  for (const TransactionRange& range : transactions) {
    const bool ended = range.marker.known() && range.marker < high_watermark;
    if (!ended && (!stable.known() || range.first < stable)) stable = range.first;
  }
  return stable.known() ? stable : high_watermark;
}

}  // namespace minikafka
