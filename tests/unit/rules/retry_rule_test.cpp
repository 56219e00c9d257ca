#include "client/producer/retry_rule.h"

#include <doctest/doctest.h>

namespace minikafka {

TEST_CASE("a batch is sent again only after a retriable error, and while it has retries") {
  using enum ErrorCode;
  CHECK(after_failed_attempt({.error = request_timed_out}).value == NextStep::retry);
  CHECK(after_failed_attempt({.error = request_timed_out, .retries_left = false}).value ==
        NextStep::fail_no_retries_left);
  CHECK(after_failed_attempt({.error = message_too_large}).value == NextStep::fail_not_retriable);
  CHECK(after_failed_attempt({.error = invalid_record}).value == NextStep::fail_not_retriable);
}

TEST_CASE("a batch that is out of order gets a new epoch only if nothing can fill the gap") {
  FailedAttempt attempt{.error = ErrorCode::out_of_order_sequence_number, .out_of_order = true};
  NextStep expected = NextStep::retry;
  SUBCASE("the batch before it was given up") { expected = NextStep::retry_under_new_epoch; }
  SUBCASE("the batch before it is still being retried") { attempt.oldest = false; }
  SUBCASE("a transaction cannot go on with a gap") {
    attempt.transactional = true;
    expected = NextStep::fail_not_retriable;
  }
  CHECK(after_failed_attempt(attempt).value == expected);
}

}  // namespace minikafka
