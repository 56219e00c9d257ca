// sender.cpp: sends each batch until it is acknowledged, or must be given up.
//
//   (1) choose what is due --> (2) stamp, send --> (3) answer --> acknowledged
//                ^                                       |
//                |                                       v
//                +-------------- retry ------------ (4) error --> (5) failed
//                |                                       |
//                +---- (6) new epoch, new numbers <------+
//
// The rules are batch_readiness.h for (1), sequences.h for (2) and (6), and retry_rule.h for (4).
//
// OUT_OF_ORDER_SEQUENCE_NUMBER means that the leader expected another sequence number. Usually the
// batch before this one has failed and will be retried, so this one is only retried after it. But
// suppose that the earlier batch was given up:
//
//   producer                                           leader
//      |-- A: epoch 0, sequence 5 --x                     |     lost, and then (5)
//      |-- B: epoch 0, sequence 6 ----------------------->|
//      |<------------------ OUT_OF_ORDER_SEQUENCE_NUMBER -|     (4) sequence 5 will never come
//      |   waits until nothing is in flight there         |     (6)
//      |-- B: epoch 1, sequence 0 ----------------------->|     stored
//
// The leader refuses epoch 0 from then on, so a late copy of A cannot be stored after B. The
// application hears only that A failed and B succeeded. A transactional producer does not go on
// like this: it fails B too, and the transaction can only be aborted (transactions.cpp).
// (6) also follows without this error, when a batch is given up and no later one is acknowledged.
//
// Invariant: every attempt at a batch has the same producer id, epoch and sequence, until (6).
// In Kafka:  Sender, and the half of TransactionManager that serves idempotence.
// Lessons:   first-record, lost-ack, reordering, failed-but-stored, idempotence-limits.
#include "client/producer/sender.h"

#include "client/producer/producer_events.h"

namespace minikafka {

Sender::Sender(Runtime runtime, const ProducerConfig& config, MetadataCache& metadata,
               Accumulator& accumulator, ProducerIdAndEpoch& identity, Transactions& transactions)
    : runtime_(runtime),
      config_(config),
      metadata_(metadata),
      accumulator_(accumulator),
      identity_(identity),
      transactions_(transactions),
      timer_(runtime.clock),
      producer_id_timer_(runtime.clock) {
  if (!config.idempotent || config.transactional_id) return;
  producer_id_timer_.start(0us, [this] { init_producer_id(); });
}

void Sender::wake() {
  if (!std::exchange(woken_, true)) timer_.start(0us, [this] { run(); });
}

// One round. There is no polling: it runs again when woken, or at the nearest deadline that it saw.
void Sender::run() {
  woken_ = false;
  now_ = runtime_.clock.now();
  next_run_ = accumulator_.unblock();
  for (PartitionQueue& queue : accumulator_.queues()) {
    expire(queue);
    resolve_sequences(queue);
  }
  transactions_.advance();
  while (send_requests()) continue;
  accumulator_.report_flushes();
  if (!woken_ && next_run_ != Time::max()) timer_.start(next_run_ - now_, [this] { run(); });
}

// (1) At most one request to each broker, with at most one batch of each partition. Returns whether
// it sent any. It does not wait for answers, so later batches can be in flight behind a failed one.
bool Sender::send_requests() {
  std::map<BrokerId, std::vector<Candidate>> candidates_for;
  std::map<BrokerId, Channel*> due;
  for (PartitionQueue& queue : accumulator_.queues()) {
    const BatchPointer batch = queue.next_to_send();
    if (!batch || !may_send(queue, *batch)) continue;
    const MetadataCache::Leader leader = metadata_.leader(queue.partition);
    const Decision<SendTime> time =
        when_to_send({.created = batch->created,
                      .full = batch != queue.batches.back() || batch->size() >= config_.batch_size,
                      .retry_at = batch->retry_at,
                      .leader_changed = leader.epoch > batch->leader_epoch,
                      .flushing = accumulator_.flushing(),
                      .out_of_memory = accumulator_.out_of_memory()},
                     config_.linger);
    // A batch that is not due causes no request, but may join one that goes to its broker anyway.
    if (time->when > now_) {
      run_again_at(time->when);
      if (!may_send_early(time.value)) continue;
    } else if (Channel* channel = metadata_.reach(leader)) {
      if (channel->in_flight() < config_.max_in_flight) due[leader.id] = channel;
    }
    candidates_for[leader.id].push_back({&queue, batch, time});
  }
  for (const auto& [broker, channel] : due) {
    send_request(broker, *channel, std::move(candidates_for[broker]));
  }
  return !due.empty();
}

bool Sender::may_send(const PartitionQueue& queue, const ProducerBatch& batch) const {
  const Sequences::Unfinished unfinished = queue.unfinished();
  // One request in flight promises order, so it must hold across a change of leader too.
  if (config_.max_in_flight == 1 && unfinished.in_flight > 0) return false;
  if (!config_.idempotent) return true;
  if (!transactions_.may_write_to(queue.partition)) return false;
  if (batch.has_sequence()) return queue.sequences.may_retry(unfinished);
  return queue.sequences.may_number(identity_, unfinished);
}

void Sender::send_request(BrokerId broker, Channel& channel, std::vector<Candidate> candidates) {
  // Oldest first, so that a limit on the request's size keeps no partition waiting for ever.
  std::ranges::stable_sort(candidates, {},
                           [](const Candidate& item) { return item.batch->first_send; });
  ProduceRequest request{config_.transactional_id, config_.acks,
                         static_cast<std::int32_t>(to_millis(config_.request_timeout))};
  std::vector<Sent> sent;
  std::size_t size = 0;
  for (const auto& [queue, batch, time] : candidates) {
    size += batch->size();
    if (size > config_.max_request_size && !sent.empty()) break;
    prepare(*queue, *batch);
    const SendReason reason = time->when <= now_ ? time->reason : SendReason::with_another_batch;
    runtime_.events.emit(
        BatchSent{queue->partition, runtime_.events.keep(batch->bytes), broker, reason},
        time.where);
    const auto& [name, index] = queue->partition;
    auto topic = std::ranges::find(request.topics, name, &Topic<ProduceRequest::Partition>::name);
    if (topic == request.topics.end()) topic = request.topics.insert(topic, {name, {}});
    topic->partitions.push_back({index, {{batch->bytes}}});
    sent.push_back({queue, batch});
  }

  // Under acks=0 no answer will come. The only outcome is whether the socket took the bytes.
  if (config_.acks == Acks::none) {
    channel.tell(std::move(request), config_.request_timeout, [this, sent](ErrorCode error) {
      for (const Sent& item : sent) on_outcome(item, error, Offset{});
    });
  } else {
    channel.call(std::move(request), config_.request_timeout, [this, sent](const auto& response) {
      for (const Sent& item : sent) {
        const auto answer = entry_for(response, item.queue->partition);
        on_outcome(item, answer.error, answer.base_offset);
      }
    });
  }
}

void Sender::prepare(PartitionQueue& queue, ProducerBatch& batch) {
  // (2) A retry keeps the stamp of its first attempt. With a new one, the broker would take it for
  // a new batch and store it again.
  if (config_.idempotent && !batch.has_sequence()) {
    batch.stamp = {identity_.id, identity_.epoch,
                   queue.sequences.number(identity_, batch.record_count()),
                   config_.transactional_id.has_value()};
  }
  batch.seal(config_.compression);
  batch.in_flight = true;
  batch.leader_epoch = metadata_.leader(queue.partition).epoch;
  ++batch.attempts;
}

// (3) A broken connection and a request timeout arrive here too, as errors like any other.
void Sender::on_outcome(const Sent& sent, ErrorCode error, Offset base_offset) {
  wake();
  PartitionQueue& queue = *sent.queue;
  metadata_.on_error(queue.partition, error);
  const BatchPointer batch = sent.batch.lock();
  if (!batch) return;  // Its delivery timeout has passed, and failure has been reported.
  batch->in_flight = false;
  // DUPLICATE_SEQUENCE_NUMBER is a success: the broker has the batch, but cannot say where.
  if (error != ErrorCode::none && error != ErrorCode::duplicate_sequence_number) {
    return on_error(queue, batch, error);
  }
  if (batch->has_sequence()) {
    queue.sequences.on_acked(batch->stamp.first_sequence, batch->record_count());
  }
  runtime_.events.emit(
      BatchAcked{queue.partition, runtime_.events.keep(batch->bytes), base_offset, config_.acks});
  accumulator_.complete(queue, batch, ErrorCode::none, base_offset);
}

Decision<NextStep> Sender::next_step(const PartitionQueue& queue, const BatchPointer& batch,
                                     ErrorCode error) const {
  const bool retries_left = batch->attempts <= config_.retries;
  const bool out_of_order =
      batch->has_sequence() &&
      (error == ErrorCode::out_of_order_sequence_number || error == ErrorCode::unknown_producer_id);
  // The broker is past this batch. It may have stored it and forgotten, since it remembers only
  // five. Under a new number it could be written twice, so it keeps its number until it times out.
  if (out_of_order && retries_left && queue.sequences.is_overtaken(batch->stamp.first_sequence)) {
    return NextStep::retry;
  }
  return after_failed_attempt({.error = error,
                               .retries_left = retries_left,
                               .out_of_order = out_of_order,
                               .oldest = batch == queue.batches.front(),
                               .transactional = config_.transactional_id.has_value()});
}

// (4) The batch never left its queue, so a retry needs only a time. An idempotent producer's batch
// also keeps its place there, which is the order of the sequence numbers.
void Sender::on_error(PartitionQueue& queue, const BatchPointer& batch, ErrorCode error) {
  const bool split = error == ErrorCode::message_too_large && batch->record_count() > 1;
  const Decision<NextStep> step = split ? NextStep::retry : next_step(queue, batch, error);
  if (step.value == NextStep::fail_not_retriable) {
    return fail(queue, batch, error, FailureReason::not_retriable, step.where);
  }
  if (step.value == NextStep::fail_no_retries_left) {
    return fail(queue, batch, error, FailureReason::no_retries_left, step.where);
  }

  runtime_.events.emit(
      BatchWillRetry{queue.partition, runtime_.events.keep(batch->bytes), error, split},
      step.where);
  batch->retry_at = runtime_.clock.now();
  if (!config_.idempotent) {
    // As in Java, each retry goes to the very front. Two that fail together swap places.
    queue.remove(batch);
    queue.batches.push_front(batch);
  }
  if (split) return accumulator_.split(queue, batch);
  // This stops all sending to the partition until (6).
  if (step.value == NextStep::retry_under_new_epoch) queue.sequences.on_gap_reported();
  *batch->retry_at += config_.retry_backoff.after(batch->attempts, runtime_.random);
}

// (5) The application is told of failure, although an earlier attempt may be in the log. Nor is it
// known which sequence number the broker expects next, so new batches wait until that is resolved.
void Sender::fail(PartitionQueue& queue, const BatchPointer& batch, ErrorCode error,
                  FailureReason reason, std::source_location where) {
  wake();
  if (batch->builder) batch->seal(Compression::none);
  if (batch->has_sequence()) queue.sequences.on_given_up();
  runtime_.events.emit(
      BatchFailed{queue.partition, runtime_.events.keep(batch->bytes), error, reason}, where);
  accumulator_.complete(queue, batch, error, Offset{});
}

// delivery.timeout.ms counts from the batch's creation, and fails even one that is in flight.
void Sender::expire(PartitionQueue& queue) {
  while (const BatchPointer batch = queue.oldest()) {
    const Time deadline = batch->created + config_.delivery_timeout;
    if (deadline > now_) return run_again_at(deadline);
    fail(queue, batch, ErrorCode::request_timed_out, FailureReason::delivery_timeout);
  }
}

// (6) Nothing is in flight for this partition when its batches lose their numbers. Other
// partitions finish their batches under the old epoch, and then count from 0 too.
void Sender::resolve_sequences(PartitionQueue& queue) {
  const Decision<bool> restart = queue.sequences.resolve(queue.unfinished());
  if (!restart.value) return;
  for (const BatchPointer& batch : queue.batches) batch->stamp = {};

  // A transactional producer must get its epoch from its coordinator, and does so after the abort.
  if (config_.transactional_id || !identity_.id.known()) return;
  if (identity_.epoch.value == INT16_MAX) {
    identity_ = {};
    return init_producer_id();
  }
  // Nobody is asked. A leader learns of the new epoch from the first batch that carries it.
  identity_.epoch = identity_.epoch + 1;
  runtime_.events.emit(ProducerEpochBumped{identity_.epoch}, restart.where);
}

// Without a transactional.id, any broker gives out an id, and a new one each time. So a restarted
// producer is a new producer to the log, and what it sends again is stored again.
void Sender::init_producer_id(std::int64_t attempt) {
  metadata_.brokers().ask_any(InitProducerIdRequest{}, [this, attempt](const auto& answer) {
    if (answer && answer->error == ErrorCode::none) {
      identity_ = {answer->producer_id, answer->producer_epoch};
      runtime_.events.emit(ProducerIdAssigned{identity_.id});
      return wake();
    }
    if (attempt > 2) metadata_.brokers().prefer_another_broker();
    producer_id_timer_.start(config_.retry_backoff.after(attempt, runtime_.random),
                             [this, attempt] { init_producer_id(attempt + 1); });
  });
}

}  // namespace minikafka
