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

[[nodiscard]] Decision<Remedy> after_failed_step(TransactionStep step, ErrorCode error);

}  // namespace minikafka
