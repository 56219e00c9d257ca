// It sorts the log ends, and stays put if an in-sync follower has not fetched yet.
#include "broker/partition/high_watermark.h"

namespace minikafka {

Decision<Offset> next_high_watermark(Offset current, Offset leader_end,
                                     std::span<const FollowerPosition> followers,
                                     std::size_t isr_size, std::size_t min_isr) {
  std::vector<Offset> ends{leader_end};
  for (const auto& [log_end, in_sync] : followers) {
    if (!in_sync) continue;
    if (!log_end.known()) return current;
    ends.push_back(log_end);
  }
  std::sort(ends.begin(), ends.end());
  const bool advances = isr_size >= min_isr && current < ends.front();
  return advances ? ends.front() : current;
}

}  // namespace minikafka
