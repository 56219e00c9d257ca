// It sends a batch under a new epoch although it has no retries left (point 2).
#include "client/producer/retry_rule.h"

namespace minikafka {

Decision<NextStep> after_failed_attempt(const FailedAttempt& attempt) {
  if (!attempt.out_of_order && !is_retriable(attempt.error)) return NextStep::fail_not_retriable;
  if (attempt.out_of_order && attempt.oldest) {
    return attempt.transactional ? NextStep::fail_not_retriable : NextStep::retry_under_new_epoch;
  }
  if (!attempt.retries_left) return NextStep::fail_no_retries_left;
  return NextStep::retry;
}

}  // namespace minikafka
