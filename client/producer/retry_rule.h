// retry_rule.h: an attempt to write a batch has failed. What now?
//
// A lost request and a lost answer look alike, so the producer cannot know whether the batch is in
// the log. Sending it again risks a duplicate, and giving up risks a loss. Only idempotence makes
// the retry safe, and nothing makes giving up mean "not written".
//
// OUT_OF_ORDER_SEQUENCE_NUMBER says that the broker expected another sequence number. What follows
// depends on what became of the batch that had that number: see the end of the rule, and then
// sender.cpp for how a new epoch begins.
//
// Invariant: a batch is sent at most 1 + `retries` times, and never after its delivery timeout.
// In Kafka:  Sender.completeBatch, TransactionManager.canRetry.
// Lessons:   lost-ack, reordering, failed-but-stored.
#pragma once

#include "common/events/event.h"
#include "minikafka/error_code.h"

namespace minikafka {

struct FailedAttempt {
  ErrorCode error = ErrorCode::none;  // is_retriable(error) says whether it may go away by itself.
  bool retries_left = true;           // Going by the setting `retries`.
  bool out_of_order = false;          // The error is that the broker expects another batch first.
  bool oldest = true;                 // No earlier batch for its partition is unfinished.
  bool transactional = false;
};

enum class NextStep : std::uint8_t {
  retry,
  retry_under_new_epoch,  // This batch and all behind it are numbered again, from 0.
  fail_not_retriable,
  fail_no_retries_left,
};

[[nodiscard]] Decision<NextStep> after_failed_attempt(const FailedAttempt& attempt);

}  // namespace minikafka
