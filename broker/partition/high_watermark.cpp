// The rule that high_watermark.h explains.
#include "broker/partition/high_watermark.h"

namespace minikafka {

Decision<Offset> next_high_watermark(Offset current, Offset leader_end,
                                     std::span<const FollowerPosition> followers,
                                     std::size_t isr_size, std::size_t min_isr) {
  // "Every in-sync replica has it" promises too little when too few of them remain.
  if (isr_size < min_isr) return current;

  Offset everyone_has = leader_end;
  for (const FollowerPosition& follower : followers) {
    if (follower.in_sync) everyone_has = std::min(everyone_has, follower.log_end);
  }
  // A new leader counts followers that it has not heard from as behind. That must not hide
  // records which consumers have already seen.
  return std::max(current, everyone_has);
}

}  // namespace minikafka
