// What the sender does when a batch is answered, or has run out of time.
#include "client/cluster/answers.h"
#include "client/producer/retry_rule.h"
#include "client/producer/sender.h"

namespace minikafka {

void Sender::on_response(const std::vector<Sent>& sent, const Result<ProduceResponse>& response) {
  for (const Sent& item : sent) {
    const auto answer = entry_for(response, item.queue->partition);
    on_outcome(item, answer.error, answer.base_offset);
  }
}

void Sender::on_outcome(const Sent& sent, ErrorCode error, Offset base_offset) {
  wake();
  PartitionQueue& queue = *sent.queue;
  metadata_.on_error(queue.partition, error);
  const BatchPointer batch = sent.batch.lock();
  if (!batch) return;  // Its delivery timeout has passed, and failure has been reported.
  batch->in_flight = false;
  if (error != ErrorCode::none && error != ErrorCode::duplicate_sequence_number) {
    return on_error(queue, batch, error);
  }
  if (batch->numbered()) {
    queue.sequences.on_acked(batch->stamp.first_sequence, batch->record_count());
  }
  runtime_.events.emit(
      BatchAcked{queue.partition, runtime_.events.keep(batch->bytes), base_offset, config_.acks});
  accumulator_.complete(queue, batch, ErrorCode::none, base_offset);
}

void Sender::on_error(PartitionQueue& queue, const BatchPointer& batch, ErrorCode error) {
  const bool overtaken =
      batch->numbered() && queue.sequences.is_overtaken(batch->stamp.first_sequence);
  const Decision<NextStep> step =
      after_failed_attempt({.error = error,
                            .record_count = batch->record_count(),
                            .retries_left = batch->attempts <= config_.retries,
                            .numbered = batch->numbered(),
                            .oldest = batch == queue.batches.front(),
                            .transactional = config_.transactional_id.has_value(),
                            .overtaken = overtaken});
  if (step.value == NextStep::fail_not_retriable) {
    return fail(queue, batch, error, FailureReason::not_retriable, step.where);
  }
  if (step.value == NextStep::fail_no_retries_left) {
    return fail(queue, batch, error, FailureReason::no_retries_left, step.where);
  }

  runtime_.events.emit(BatchWillRetry{queue.partition, runtime_.events.keep(batch->bytes), error},
                       step.where);
  batch->retry_at = runtime_.clock.now();
  if (!config_.idempotent) {
    // As in Java, each retry goes to the very front. Two that fail together swap places.
    queue.remove(batch);
    queue.batches.push_front(batch);
  }
  if (step.value == NextStep::split) return accumulator_.split(queue, batch);
  if (step.value == NextStep::retry_under_new_epoch) queue.sequences.on_gap_reported();
  *batch->retry_at += config_.retry_backoff.after(batch->attempts, runtime_.random);
}

void Sender::fail(PartitionQueue& queue, const BatchPointer& batch, ErrorCode error,
                  FailureReason reason, std::source_location where) {
  wake();
  if (batch->builder) batch->seal(Compression::none);
  if (batch->numbered()) queue.sequences.on_given_up();
  runtime_.events.emit(
      BatchFailed{queue.partition, runtime_.events.keep(batch->bytes), error, reason}, where);
  accumulator_.complete(queue, batch, error, Offset{});
}

// The clock runs from the batch's creation, and stops even one that is in flight.
void Sender::expire(PartitionQueue& queue) {
  while (const BatchPointer batch = queue.oldest()) {
    const Time deadline = batch->created + config_.delivery_timeout;
    if (deadline > now_) return run_again_at(deadline);
    fail(queue, batch, ErrorCode::request_timed_out, FailureReason::delivery_timeout);
  }
}

void Sender::resolve_sequences(PartitionQueue& queue) {
  const Decision<bool> restart = queue.sequences.resolve(queue.unfinished());
  if (!restart.value) return;
  for (const BatchPointer& batch : queue.batches) batch->stamp = {};
  identity_.bump_epoch(restart.where);
}

}  // namespace minikafka
