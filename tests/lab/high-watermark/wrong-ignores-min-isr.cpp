// It commits even while the ISR is too small (point 3).
#include "broker/partition/high_watermark.h"

namespace minikafka {

Decision<Offset> next_high_watermark(Offset current, Offset leader_end,
                                     std::span<const FollowerPosition> followers,
                                     std::size_t isr_size, std::size_t min_isr) {
  Offset lowest = leader_end;
  for (const FollowerPosition& follower : followers) {
    if (follower.in_sync) lowest = std::min(lowest, follower.log_end);
  }
  return std::max(current, lowest);
}

}  // namespace minikafka
