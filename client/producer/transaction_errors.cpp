// The rule that transaction_errors.h explains.
#include "client/producer/transaction_errors.h"

namespace minikafka {

Decision<Remedy> after_failed_step(TransactionStep step, ErrorCode error) {
  using enum ErrorCode;
  if (error == producer_fenced) return Remedy::close;
  if (error == invalid_producer_id_mapping || error == unsupported_version) return Remedy::close;
  // Only the coordinator knows whether an old epoch means a successor, or a transaction that has
  // timed out. The abort will ask it. After a timeout, only transactions v2 let the producer go on.
  if (step == TransactionStep::record) return Remedy::abort;
  if (error == transaction_abortable && step != TransactionStep::abort) return Remedy::abort;
  if (error == invalid_producer_epoch || error == invalid_txn_state) return Remedy::close;
  if (step == TransactionStep::add_partitions || error == unknown_topic_or_partition) {
    return Remedy::abort;
  }

  // The input has gone to another member, which will do this work. The producer is not fenced.
  const bool evicted = error == unknown_member_id || error == illegal_generation ||
                       error == group_id_not_found || error == fenced_instance_id;
  if (step == TransactionStep::commit_offsets && evicted) return Remedy::abort;
  return Remedy::close;
}

}  // namespace minikafka
