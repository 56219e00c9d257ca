// It can fall below `current`, as when a follower has not fetched yet (point 2).
#include "broker/partition/high_watermark.h"

namespace minikafka {

Decision<Offset> next_high_watermark(Offset current, Offset leader_end,
                                     std::span<const FollowerPosition> followers,
                                     std::size_t isr_size, std::size_t min_isr) {
  if (isr_size < min_isr) return current;
  Offset lowest = leader_end;
  for (const FollowerPosition& follower : followers) {
    if (follower.in_sync) lowest = std::min(lowest, follower.log_end);
  }
  return lowest;
}

}  // namespace minikafka
