// The rule that in_sync.h explains.
#include "broker/partition/in_sync.h"

namespace minikafka {

void FollowerProgress::on_fetch(Offset fetch_offset, Offset leader_end, Time now) {
  if (fetch_offset >= leader_end) {
    last_caught_up = now;
  } else if (leader_end_at_last_fetch.known() && fetch_offset >= leader_end_at_last_fetch) {
    // Under steady writes a follower never quite reaches the end. It has reached where it was.
    last_caught_up = last_fetch;
  }
  log_end = fetch_offset;
  last_fetch = now;
  leader_end_at_last_fetch = leader_end;
}

// While nothing is written, even a dead follower is caught up. Only its fencing removes it.
bool FollowerProgress::caught_up(Offset leader_end, Time now, Duration max_lag) const {
  return log_end == leader_end || (last_caught_up && now - *last_caught_up <= max_lag);
}

Decision<bool> may_join_isr(Offset follower_end, Offset high_watermark, Offset epoch_start) {
  if (follower_end < high_watermark) return false;
  // A new leader's watermark may be behind the old leader's. Anything before this epoch's start may
  // have been acknowledged, so a replica that could be elected next must have it.
  if (follower_end < epoch_start) return false;
  return true;
}

}  // namespace minikafka
