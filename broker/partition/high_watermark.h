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
  Offset log_end;  // None until it has fetched from this leader.
  // The "maximal" ISR also counts a follower whose admission is only proposed: the controller may
  // have agreed already, and could elect it.
  bool in_maximal_isr = false;
  // Alive and caught up. If the watermark ran ahead of it, it could never get back in.
  bool about_to_join = false;
};

struct Watermark {
  Offset offset;
  bool frozen = false;
};

[[nodiscard]] Decision<Watermark> next_high_watermark(Offset current, Offset leader_end,
                                                      std::span<const FollowerPosition> followers,
                                                      std::size_t isr_size, std::size_t min_isr);

}  // namespace minikafka
