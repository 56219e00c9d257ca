// It lets a transaction with a gap go on under a new epoch (point 4).
#include "client/producer/retry_rule.h"

namespace minikafka {

Decision<NextStep> after_failed_attempt(const FailedAttempt& attempt) {
  if (!attempt.out_of_order && !is_retriable(attempt.error)) return NextStep::fail_not_retriable;
  if (!attempt.retries_left) return NextStep::fail_no_retries_left;
  if (!attempt.out_of_order || !attempt.oldest) return NextStep::retry;
  return NextStep::retry_under_new_epoch;
}

}  // namespace minikafka
