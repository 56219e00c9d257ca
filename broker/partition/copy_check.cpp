// The rule that copy_check.h explains.
#include "broker/partition/copy_check.h"

namespace minikafka {

Decision<CopyProblem> check_copy(BytesView batches, Offset log_end, LeaderEpoch leader_epoch) {
  while (!batches.empty()) {
    const std::optional<Batch> batch = take_batch(batches);
    if (!batch || !batch->intact()) return CopyProblem::damaged;
    if (batch->base_offset() < log_end) return CopyProblem::out_of_order;
    if (batch->leader_epoch() > leader_epoch) return CopyProblem::later_leader;
    log_end = batch->end_offset();
  }
  return CopyProblem::none;
}

}  // namespace minikafka
