// commit_epoch.h: which leader epoch goes with a committed offset?
//
// An offset alone does not name a record: after an unclean election, other records take the same
// offsets. So the epoch is committed too. The next reader shows it to the leader, which answers
// from where the two logs differ, and the reader goes back there.
//
// Invariant: the epoch is never older than that of the record before the offset. An older one
//            would send the next reader back over records that were not lost.
// In Kafka:  OffsetAndMetadata.leaderEpoch (KIP-320).
#pragma once

#include "common/base/types.h"
#include "minikafka/types.h"

namespace minikafka {

// None for an offset beyond what was read, since a later leader may have written up to it.
[[nodiscard]] LeaderEpoch commit_epoch(const ReadMarks& read, const TopicPartition& partition,
                                       std::int64_t offset);

}  // namespace minikafka
