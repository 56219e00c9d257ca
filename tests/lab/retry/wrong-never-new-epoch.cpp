// It keeps the numbers of a batch whose gap nothing can fill (point 4).
#include "client/producer/retry_rule.h"

namespace minikafka {

Decision<NextStep> after_failed_attempt(const FailedAttempt& attempt) {
  if (!attempt.out_of_order && !is_retriable(attempt.error)) return NextStep::fail_not_retriable;
  if (!attempt.retries_left) return NextStep::fail_no_retries_left;
  if (!attempt.out_of_order || !attempt.oldest) return NextStep::retry;
  if (attempt.transactional) return NextStep::fail_not_retriable;
  return NextStep::retry;
}

}  // namespace minikafka
