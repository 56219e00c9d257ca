// in_sync.h: which followers belong in the ISR?
//
// Followers send no acknowledgements. A fetch from offset N says "I have everything below N", and
// that is all that the leader ever learns. It judges by time, not by a count of records, so that a
// burst of writes does not throw out a follower that is keeping up.
//
// The leader only proposes. The controller decides, because it elects from the ISR.
//
// Invariant: every member of the ISR holds everything below the high watermark.
// In Kafka:  Replica.updateFetchStateOrThrow, Partition.isFollowerInSync, getOutOfSyncReplicas.
// Lessons:   who-is-all, rolling-restart.
#pragma once

#include <optional>

#include "common/events/event.h"

namespace minikafka {

// What the leader knows of one follower. A new leader knows nothing.
struct FollowerProgress {
  Offset log_start;
  Offset log_end;
  BrokerEpoch broker_epoch;
  std::optional<Time> last_caught_up;
  Time last_fetch;
  Offset leader_end_at_last_fetch;

  void on_fetch(Offset fetch_offset, Offset leader_end, Time now) {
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
  [[nodiscard]] bool caught_up(Offset leader_end, Time now, Duration max_lag) const {
    return log_end == leader_end || (last_caught_up && now - *last_caught_up <= max_lag);
  }
};

[[nodiscard]] inline Decision<bool> may_join_isr(Offset follower_end, Offset high_watermark,
                                                 Offset epoch_start) {
  if (follower_end < high_watermark) return false;
  // A new leader's watermark may be behind the old leader's. Anything before this epoch's start may
  // have been acknowledged, so a replica that could be elected next must have it.
  if (follower_end < epoch_start) return false;
  return true;
}

}  // namespace minikafka
