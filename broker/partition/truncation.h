// truncation.h: what must a follower throw away?
//
// A replaced leader may hold records that its successor never got, at offsets where the successor
// has since written others. The leader's log defines the partition, so they go, even if they were
// acknowledged under acks=1.
//
//   old leader   A(0) B(0)          "my last epoch is 0, and I end at 2"
//   new leader   A(0) C(1) D(1)     "my epoch 0 ends at 1"         so B is cut
//
// The number after each record is its leader epoch.
//
// Cutting back to the follower's own high watermark would be simpler, and wrong: it lags the
// leader's, so committed records would go too.
//
// Invariant: a follower appends only once its log is a prefix of the leader's.
// In Kafka:  Partition.readRecords, AbstractFetcherThread.getOffsetTruncationState.
// Lessons:   diverging-logs, zombie-leader.
#pragma once

#include "common/events/event.h"
#include "common/protocol/fetch.h"

namespace minikafka {

// On the leader. `leaders` is where its log ends the follower's last epoch, or the one before it.
[[nodiscard]] bool has_diverged(LeaderEpoch follower_epoch, Offset follower_end, EpochEnd leaders);

// On the follower, with both logs' ends for the epoch that the leader named. If the follower lacks
// that epoch, the logs may diverge earlier still, and the next fetch finds that out.
[[nodiscard]] Decision<Offset> truncation_point(EpochEnd leaders, EpochEnd followers);

}  // namespace minikafka
