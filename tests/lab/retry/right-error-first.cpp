// Where both reasons to fail apply, it gives fail_not_retriable.
#include "client/producer/retry_rule.h"

namespace minikafka {

Decision<NextStep> after_failed_attempt(const FailedAttempt& attempt) {
  using enum NextStep;
  const bool lasting_gap = attempt.out_of_order && attempt.oldest;
  const bool hopeless =
      attempt.out_of_order ? lasting_gap && attempt.transactional : !is_retriable(attempt.error);
  if (hopeless) return fail_not_retriable;
  const NextStep again = lasting_gap ? retry_under_new_epoch : retry;
  return attempt.retries_left ? again : fail_no_retries_left;
}

}  // namespace minikafka
