// copy_check.h: may a follower append what its leader has sent?
//
// After sendfile has returned, the socket still refers to the file's cached pages. Before they are
// read, the leader may be replaced, cut the file, and copy its successor's batches into it. Then
// one answer starts with the old leader's batches and ends with the new one's, which do not follow
// from them. A follower that took both would name the new epoch in its next fetch, and nobody would
// notice that its log differs.
//
// Invariant: a follower stores only sound batches, in order, and none from a leader after its own.
// In Kafka:  UnifiedLog.analyzeAndValidateRecords, and KAFKA-18723.
#pragma once

#include "common/records/batch.h"

namespace minikafka {

[[nodiscard]] inline bool can_extend_log(BytesView batches, Offset log_end,
                                         LeaderEpoch leader_epoch) {
  while (!batches.empty()) {
    const std::optional<Batch> batch = take_batch(batches);
    if (!batch || !batch->intact() || batch->base_offset() < log_end) return false;
    if (batch->leader_epoch() > leader_epoch) return false;
    log_end = batch->end_offset();
  }
  return true;
}

}  // namespace minikafka
