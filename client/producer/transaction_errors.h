// transaction_errors.h: a step of a transaction has failed, and will not be retried. What now?
//
// An abortable error ends one transaction: the application aborts it and does its work again. A
// fatal error says that this producer is not the one that its coordinator knows. It cannot even
// abort, so the application must close it.
//
// Invariant: a transaction in which anything failed does not commit.
// In Kafka:  TransactionManager.maybeTransitionToErrorState, and its request handlers.
// Lessons:   zombie-producer, abort-without-rewind.
#pragma once

#include "common/events/event.h"
#include "minikafka/types.h"

namespace minikafka {

enum class TransactionStep : std::uint8_t {
  init,
  add_partitions,
  record,
  add_offsets,
  commit_offsets,
  commit,
  abort,
};

[[nodiscard]] inline Decision<Remedy> after_failed_step(TransactionStep step, ErrorCode error) {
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
