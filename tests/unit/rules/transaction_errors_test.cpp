#include "client/producer/transaction_errors.h"

#include <doctest/doctest.h>

namespace minikafka {

TEST_CASE("a fenced producer must close, whichever step found it out") {
  using enum TransactionStep;
  for (const auto step : {init, add_partitions, record, add_offsets, commit_offsets, commit,
                          TransactionStep::abort}) {
    CHECK(after_failed_step(step, ErrorCode::producer_fenced).value == Remedy::close);
  }
}

TEST_CASE("an old epoch is fatal when a coordinator says so, and abortable when a leader does") {
  const ErrorCode error = ErrorCode::invalid_producer_epoch;
  CHECK(after_failed_step(TransactionStep::commit, error).value == Remedy::close);
  CHECK(after_failed_step(TransactionStep::record, error).value == Remedy::abort);
}

TEST_CASE("a lost record or lost partitions end the transaction, and not the producer") {
  using enum TransactionStep;
  CHECK(after_failed_step(record, ErrorCode::request_timed_out).value == Remedy::abort);
  CHECK(after_failed_step(commit_offsets, ErrorCode::illegal_generation).value == Remedy::abort);
  CHECK(after_failed_step(commit_offsets, ErrorCode::unknown_member_id).value == Remedy::abort);
}

TEST_CASE("TRANSACTION_ABORTABLE ends only the transaction, unless it answers the abort itself") {
  const ErrorCode error = ErrorCode::transaction_abortable;
  CHECK(after_failed_step(TransactionStep::commit_offsets, error).value == Remedy::abort);
  CHECK(after_failed_step(TransactionStep::commit, error).value == Remedy::abort);
  CHECK(after_failed_step(TransactionStep::abort, error).value == Remedy::close);
}

}  // namespace minikafka
