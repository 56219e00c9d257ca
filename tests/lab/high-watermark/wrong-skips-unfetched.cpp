// It leaves out an in-sync follower that has not fetched from this leader yet (point 1).
#include "broker/partition/high_watermark.h"

namespace minikafka {

Decision<Offset> next_high_watermark(Offset current, Offset leader_end,
                                     std::span<const FollowerPosition> followers,
                                     std::size_t isr_size, std::size_t min_isr) {
  if (isr_size < min_isr) return current;
  Offset lowest = leader_end;
  for (const FollowerPosition& follower : followers) {
    if (follower.in_sync && follower.log_end.known()) lowest = std::min(lowest, follower.log_end);
  }
  return std::max(current, lowest);
}

}  // namespace minikafka
