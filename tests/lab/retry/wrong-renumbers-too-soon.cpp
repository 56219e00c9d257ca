// It renumbers an out-of-order batch while an earlier one may still fill the gap (point 3).
#include "client/producer/retry_rule.h"

namespace minikafka {

Decision<NextStep> after_failed_attempt(const FailedAttempt& attempt) {
  if (!attempt.out_of_order && !is_retriable(attempt.error)) return NextStep::fail_not_retriable;
  if (!attempt.retries_left) return NextStep::fail_no_retries_left;
  if (!attempt.out_of_order || (attempt.transactional && !attempt.oldest)) return NextStep::retry;
  if (attempt.transactional) return NextStep::fail_not_retriable;
  return NextStep::retry_under_new_epoch;
}

}  // namespace minikafka
