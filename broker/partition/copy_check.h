// copy_check.h: may a follower append what its leader has sent?
//
// The leader checks each batch as it reads it, but bytes can also change on the way. And a follower
// that stored a batch from a later leader than its own would name that epoch in its next fetch, so
// nobody would notice that its log differs before that batch.
//
// Invariant: a follower stores only sound batches, in order, and none from a leader after its own.
// In Kafka:  UnifiedLog.analyzeAndValidateRecords, and KAFKA-18723.
#pragma once

#include "broker/partition/partition_events.h"
#include "common/records/batch.h"

namespace minikafka {

[[nodiscard]] Decision<CopyProblem> check_copy(BytesView batches, Offset log_end,
                                               LeaderEpoch leader_epoch);

}  // namespace minikafka
