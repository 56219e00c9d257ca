// The rule that retry_rule.h explains.
#include "client/producer/retry_rule.h"

namespace minikafka {

Decision<NextStep> after_failed_attempt(const FailedAttempt& attempt) {
  if (!attempt.out_of_order && !is_retriable(attempt.error)) return NextStep::fail_not_retriable;
  if (!attempt.retries_left) return NextStep::fail_no_retries_left;
  if (!attempt.out_of_order) return NextStep::retry;

  // The broker is waiting for an earlier batch, which is still to be retried.
  if (!attempt.oldest) return NextStep::retry;
  // What the broker waits for will never come. A transaction with a gap must not commit.
  if (attempt.transactional) return NextStep::fail_not_retriable;
  // Under a higher epoch, the broker expects sequence 0.
  return NextStep::retry_under_new_epoch;
}

}  // namespace minikafka
