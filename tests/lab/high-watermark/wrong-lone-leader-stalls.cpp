// It commits nothing when the leader alone is in sync, even with a min_isr of 1 (point 4).
#include "broker/partition/high_watermark.h"

namespace minikafka {

Decision<Offset> next_high_watermark(Offset current, Offset leader_end,
                                     std::span<const FollowerPosition> followers,
                                     std::size_t isr_size, std::size_t min_isr) {
  if (isr_size < min_isr) return current;
  std::optional<Offset> lowest;
  for (const FollowerPosition& follower : followers) {
    if (follower.in_sync && (!lowest || follower.log_end < *lowest)) lowest = follower.log_end;
  }
  if (!lowest) return current;
  return std::max(current, std::min(leader_end, *lowest));
}

}  // namespace minikafka
