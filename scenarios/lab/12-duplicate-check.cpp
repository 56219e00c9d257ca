// Decide whether a batch is new, a retry, or out of order.
//
// An idempotent producer numbers its records, and a batch has the numbers from first_sequence() to
// last_sequence(). A retry has the same numbers as the first attempt. Up to five batches are on their
// way at once, and any of them, or any answer, may be lost. A producer that has given up a batch
// raises its producer_epoch(), and counts from 0 again.
//
// The leader calls this function before it appends. `producer` is what its log says of that producer:
// the `epoch`, and up to five `recent` batches of that epoch, each with `first`, `last` and `base_offset`.
// producer.next_sequence(EPOCH) gives the number that follows them, or 0 for another epoch.
//
// What must hold:
//   1. A retry of a recent batch is not appended. It is a `duplicate`, with the `original_offset` of
//      that batch. Nothing else is a duplicate.
//   2. A batch is appended only if it follows the last one without a gap, or begins a newer epoch at 0.
//      Refuse any other with ErrorCode::out_of_order_sequence_number.
//   3. But refuse any batch of an older epoch with ErrorCode::invalid_producer_epoch.
//
// To refuse, return SequenceCheck{.kind = refuse, .error = ...}.
// Mark it: ./run.sh lab duplicate-check answer.cpp
// Stuck?   ./run.sh lab duplicate-check --hint 1
#include "broker/partition/duplicate_check.h"

namespace minikafka {

Decision<SequenceCheck> check_sequence(const ProducerState& producer, Batch batch) {
  using enum SequenceCheck::Kind;
  // Numbers only rise, so one that is below the next must have been here before.
  if (batch.first_sequence() < producer.next_sequence(batch.producer_epoch())) {
    return SequenceCheck{.kind = duplicate, .original_offset = producer.recent.back().base_offset};
  }
  return SequenceCheck{append};
}

}  // namespace minikafka
// replaces: broker/partition/duplicate_check.cpp
// must pass: run first-record
// must pass: run {here}/checks/gap-closes.scenario
// must pass: explore --claim no-loss,no-duplicates,in-order --runs 300
// must pass: run {here}/checks/too-large.scenario
// must pass: run {here}/checks/new-epoch.scenario
// must pass: run {here}/checks/old-epoch.scenario
// must pass: run dedupe-after-failover
// must pass: explore --claim no-loss,no-duplicates,in-order --set min.insync.replicas=2 --seed 2 --runs 1500
// hint: Batch 1 is lost on its way, and batch 2 arrives. If the leader takes it, what will it think of the retry of batch 1?
// hint: Several answers can be lost at once, so a retry may be of any batch in `recent`. Compare its numbers with each, before you look for a gap.
// hint: Numbers mean something only within one epoch. Sequence 0 of a new epoch is no retry of sequence 0 of the old one.
