// It commits what min_isr replicas have, and does not wait for the whole ISR (point 1).
#include "broker/partition/high_watermark.h"

namespace minikafka {

Decision<Offset> next_high_watermark(Offset current, Offset leader_end,
                                     std::span<const FollowerPosition> followers,
                                     std::size_t isr_size, std::size_t min_isr) {
  if (isr_size < min_isr) return current;
  std::vector<Offset> ends{leader_end};
  for (const FollowerPosition& follower : followers) {
    if (follower.in_sync) ends.push_back(follower.log_end);
  }
  std::sort(ends.rbegin(), ends.rend());
  const std::size_t copies = std::clamp<std::size_t>(min_isr, 1, ends.size());
  return std::max(current, ends[copies - 1]);
}

}  // namespace minikafka
