// It sends a batch again after an error that cannot go away (point 1).
#include "client/producer/retry_rule.h"

namespace minikafka {

Decision<NextStep> after_failed_attempt(const FailedAttempt& attempt) {
  if (!attempt.retries_left) return NextStep::fail_no_retries_left;
  if (!attempt.out_of_order || !attempt.oldest) return NextStep::retry;
  if (attempt.transactional) return NextStep::fail_not_retriable;
  return NextStep::retry_under_new_epoch;
}

}  // namespace minikafka
