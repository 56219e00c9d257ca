// Decide what a producer does after an attempt to write a batch has failed.
//
// An idempotent producer numbers its records, and the broker takes batches only in that order. If
// one is missing, the broker refuses those behind it as `out_of_order`. Several batches can be on
// their way at once. Whatever this function says, a batch fails when delivery.timeout.ms has passed.
//
// What must hold:
//   1. A batch is sent again if its error may go away. After any other error it fails at once, with
//      fail_not_retriable. is_retriable() knows every error but `out_of_order`: see 3 and 4.
//   2. A batch with no retries left is never sent again. It fails with fail_no_retries_left,
//      unless it would have failed anyway. Then either reason will do.
//   3. A batch that is out of order keeps its numbers for as long as an earlier batch may fill the gap.
//      New numbers would hide from the broker that a retry is a retry.
//   4. If no batch can fill the gap, the producer goes on under a new epoch. But a transaction must
//      not commit with a gap, so there the batch fails, with fail_not_retriable.
//
// The parameter is described in the header below.
// Mark it: ./run.sh lab retry answer.cpp
// Stuck?   ./run.sh lab retry --hint 1
#include "client/producer/retry_rule.h"

namespace minikafka {

Decision<NextStep> after_failed_attempt(const FailedAttempt& attempt) {
  // To give up may lose the record, so try again.
  return NextStep::retry;
}

}  // namespace minikafka
// replaces: client/producer/retry_rule.cpp
// must pass: run first-record
// must pass: run {here}/checks/too-large.scenario
// must pass: run {here}/checks/passing-errors.scenario
// must pass: run {here}/checks/passing-errors.scenario --variant plain
// must pass: run {here}/checks/gap-closes.scenario
// must pass: run {here}/checks/few-retries.scenario
// must pass: run {here}/checks/gaps-in-transaction.scenario
// must pass: run lost-ack
// must pass: explore --claim no-loss,no-duplicates,in-order --runs 1500
// must pass: explore --claim atomic --runs 300
// hint: A record that is too large for its topic will be just as large next time. What happens to the records behind it meanwhile?
// hint: is_retriable() is false for a batch that is out of order, and yet that batch must not always fail. Look at `out_of_order` first.
// hint: If the batch is not the `oldest`, an earlier one is still to be retried, and the gap will close. If it is, that earlier one was given up.
