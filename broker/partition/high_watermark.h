// high_watermark.h: how much of a partition is committed?
//
// A record that only the leader holds vanishes if a follower takes over. So consumers, and the
// answers to acks=all, stop at the high watermark. That is the first offset that some in-sync
// replica lacks.
//
//   leader    [0][1][2][3][4]    log end offset 5
//   follower  [0][1][2]          log end offset 3
//                      ^ high watermark 3
//
// Invariant: under one leader, the high watermark never moves back.
// In Kafka:  Partition.maybeIncrementLeaderHW.
// Lessons:   first-record, too-few-replicas.
#pragma once

#include <span>

#include "common/events/event.h"

namespace minikafka {

struct FollowerPosition {
  Offset log_end;        // None, which is -1, until it has fetched from this leader.
  bool in_sync = false;  // Whether the controller may count on it to have all that is committed.
};

// The leader asks this after each append, each follower's fetch and each change of the ISR.
// `isr_size` counts the leader too, and `min_isr` is min.insync.replicas.
[[nodiscard]] Decision<Offset> next_high_watermark(Offset current, Offset leader_end,
                                                   std::span<const FollowerPosition> followers,
                                                   std::size_t isr_size, std::size_t min_isr);

}  // namespace minikafka
