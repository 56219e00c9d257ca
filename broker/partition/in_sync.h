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

  void on_fetch(Offset fetch_offset, Offset leader_end, Time now);
  [[nodiscard]] bool caught_up(Offset leader_end, Time now, Duration max_lag) const;
};

[[nodiscard]] Decision<bool> may_join_isr(Offset follower_end, Offset high_watermark,
                                          Offset epoch_start);

}  // namespace minikafka
