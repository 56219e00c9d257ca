// The way out. The way back is in sender_outcomes.cpp.
#include "client/producer/sender.h"

namespace minikafka {

Sender::Sender(Runtime runtime, const ProducerConfig& config, MetadataCache& metadata,
               Accumulator& accumulator, IdentityKeeper& identity, Transactions& transactions)
    : runtime_(runtime),
      config_(config),
      metadata_(metadata),
      accumulator_(accumulator),
      identity_(identity),
      transactions_(transactions),
      timer_(runtime.clock) {}

void Sender::wake() {
  if (!std::exchange(woken_, true)) timer_.start(0us, [this] { run(); });
}

// One round. It runs again when something wakes it, or else at the nearest deadline that it saw.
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

// At most one request to each broker. Returns whether it sent any.
bool Sender::send_requests() {
  std::map<BrokerId, std::vector<Cargo>> cargo_for;
  std::map<BrokerId, Channel*> due;
  for (PartitionQueue& queue : accumulator_.queues()) {
    const BatchPointer batch = queue.next_to_send();
    if (!batch || !may_send(queue, *batch)) continue;
    const MetadataCache::Leader leader = metadata_.leader(queue.partition);
    const Decision<Departure> leaves = departure(queue, *batch, leader.epoch);
    // A batch that is not due causes no request, but may board one that goes to its broker anyway.
    if (leaves->when > now_) {
      run_again_at(leaves->when);
      if (!may_ride_along(leaves.value)) continue;
    } else if (Channel* channel = metadata_.reach(leader)) {
      if (channel->in_flight() < config_.max_in_flight) due[leader.id] = channel;
    }
    cargo_for[leader.id].push_back({&queue, batch, leaves});
  }
  for (const auto& [broker, channel] : due) {
    send_request(broker, *channel, std::move(cargo_for[broker]));
  }
  return !due.empty();
}

bool Sender::may_send(const PartitionQueue& queue, const ProducerBatch& batch) const {
  const Sequences::Unfinished unfinished = queue.unfinished();
  // One request in flight promises order, so it must hold across a change of leader too.
  if (config_.max_in_flight == 1 && unfinished.in_flight > 0) return false;
  if (!config_.idempotent) return true;
  if (!transactions_.may_write_to(queue.partition)) return false;
  if (batch.numbered()) return queue.sequences.may_retry(unfinished);
  return queue.sequences.may_number(identity_.current(), unfinished);
}

Decision<Departure> Sender::departure(const PartitionQueue& queue, const ProducerBatch& batch,
                                      LeaderEpoch epoch) const {
  const bool full = &batch != queue.batches.back().get() || batch.size() >= config_.batch_size;
  return departure_of({batch.created, full, batch.retry_at, epoch > batch.sent_under},
                      accumulator_.urgency(), config_.linger);
}

void Sender::send_request(BrokerId broker, Channel& channel, std::vector<Cargo> cargo) {
  // Oldest first, so that a limit on the request's size starves no partition.
  std::ranges::sort(cargo, {}, [](const Cargo& item) { return item.batch->first_ticket; });
  ProduceRequest request{config_.transactional_id, config_.acks,
                         static_cast<std::int32_t>(to_millis(config_.request_timeout))};
  std::vector<Sent> sent;
  std::size_t size = 0;
  for (const auto& [queue, batch, leaves] : cargo) {
    size += batch->size();
    if (size > config_.max_request_size && !sent.empty()) break;
    prepare(*queue, *batch);
    const SendReason reason = leaves->when <= now_ ? leaves->reason : SendReason::riding_along;
    runtime_.events.emit(
        BatchSent{queue->partition, runtime_.events.keep(batch->bytes), broker, reason},
        leaves.where);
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
    channel.call(std::move(request), config_.request_timeout,
                 [this, sent](const auto& response) { on_response(sent, response); });
  }
}

void Sender::prepare(PartitionQueue& queue, ProducerBatch& batch) {
  // A retry keeps the stamp of its first attempt.
  if (config_.idempotent && !batch.numbered()) {
    const ProducerIdentity producer = identity_.current();
    batch.stamp = {producer.id, producer.epoch,
                   queue.sequences.number(producer, batch.record_count()),
                   config_.transactional_id.has_value()};
  }
  batch.seal(config_.compression);
  batch.in_flight = true;
  batch.sent_under = metadata_.leader(queue.partition).epoch;
  ++batch.attempts;
}

}  // namespace minikafka
