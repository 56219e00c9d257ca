#include "client/producer/accumulator.h"

#include <bit>

namespace minikafka {
namespace {

constexpr std::size_t longest_topic_name = 249;

RecordView view_of(const ProducerRecord& record, Timestamp now) {
  RecordView view{record.key, record.value, record.timestamp.value_or(now)};
  for (const RecordHeader& header : record.headers) {
    view.headers.push_back({header.key, header.value});
  }
  return view;
}

// The most that a batch of this record alone can take, reckoned as Java's producer does.
std::size_t size_alone(const ProducerRecord& record) {
  constexpr std::size_t record_overhead = 21;
  const auto text = [](std::size_t size) { return size + (std::bit_width(2 * size | 1) + 6) / 7; };
  const auto nullable = [&](const NullableString& bytes) {
    return text(bytes ? bytes->size() : 0);
  };
  std::size_t size = nullable(record.key) + nullable(record.value) + 1;
  for (const RecordHeader& header : record.headers) {
    size += text(header.key.size()) + nullable(header.value);
  }
  return Batch::header_size + record_overhead + size;
}

ErrorCode fault_of(const ProducerRecord& record, const ProducerConfig& config) {
  if (record.topic.empty() || record.topic.size() > longest_topic_name) {
    return ErrorCode::invalid_topic_exception;
  }
  if (record.partition.value_or(0) < 0) return ErrorCode::invalid_request;
  if (record.timestamp.value_or(0) < 0) return ErrorCode::invalid_timestamp;
  const bool fits = size_alone(record) <= std::min(config.max_request_size, config.buffer_memory);
  return fits ? ErrorCode::none : ErrorCode::message_too_large;
}

}  // namespace

Accumulator::Accumulator(Runtime runtime, const ProducerConfig& config, MetadataCache& metadata,
                         Callbacks& callbacks, Hooks hooks)
    : runtime_(runtime),
      config_(config),
      metadata_(metadata),
      callbacks_(callbacks),
      hooks_(std::move(hooks)) {}

Ticket Accumulator::add(const ProducerRecord& record, OnDelivery on_delivery) {
  if (const ErrorCode fault = fault_of(record, config_); fault != ErrorCode::none) {
    refuse(record, std::move(on_delivery), fault);
    hooks_.on_failure(fault);
    return 0;
  }

  // Nothing may overtake a record that is still waiting for its place.
  const Ticket ticket = ++last_ticket_;
  if (blocked_.empty() && place(ticket, record, on_delivery)) return ticket;
  blocked_.push_back(
      {ticket, runtime_.clock.now() + config_.max_block, record, std::move(on_delivery)});
  hooks_.on_work();
  return ticket;
}

// Returns false if the record has to wait, for metadata or for memory.
bool Accumulator::place(Ticket ticket, const ProducerRecord& record, OnDelivery& on_delivery) {
  TopicQueues& topic = topics_[record.topic];
  if (topic.info == nullptr) topic.info = &metadata_.track(record.topic);
  const std::size_t partitions = topic.info->leaders.size();
  if (record.partition.value_or(0) >= static_cast<std::int32_t>(partitions)) {
    metadata_.refresh();
    return false;
  }

  const RecordView view = view_of(record, runtime_.clock.wall_time());
  const bool sticky = !record.partition && !record.key;
  const std::int32_t index = record.partition ? *record.partition
                             : record.key     ? partition_for_key(*record.key, partitions)
                                              : sticky_partition(topic, view);

  // Only the newest batch takes more records, and only until it is first sent.
  PartitionQueue& queue = queue_of(topic, record.topic, index);
  const ProducerBatch* open = queue.room_for(view, config_.batch_size);
  const std::size_t size_before = open != nullptr ? open->size() : 0;
  if (open == nullptr && !open_batch(ticket, queue, size_alone(record))) return false;

  ProducerBatch& batch = *queue.batches.back();
  batch.builder->add(view);
  batch.callbacks.push_back(std::move(on_delivery));
  if (sticky) topic.sticky.count(batch.size() - size_before);

  // The sender must hear of a new batch, to time its linger, and of a full one, to send it now.
  if (open == nullptr || batch.size() >= config_.batch_size) hooks_.on_work();
  if (runtime_.events.traced()) {
    runtime_.events.emit(RecordQueued{queue.partition, record.value.value_or("null")});
  }
  return true;
}

bool Accumulator::open_batch(Ticket ticket, PartitionQueue& queue, std::size_t least_size) {
  const std::size_t memory =
      std::min(std::max(config_.batch_size, least_size), config_.buffer_memory);
  out_of_memory_ = memory_used_ + memory > config_.buffer_memory;
  if (out_of_memory_) return false;
  memory_used_ += memory;
  ++batch_count_;
  const auto& batch = queue.batches.emplace_back(
      std::make_shared<ProducerBatch>(ProducerBatch{ticket, runtime_.clock.now(), memory}));
  batch->builder.emplace(memory);
  return true;
}

std::int32_t Accumulator::sticky_partition(TopicQueues& topic, const RecordView& record) {
  const std::vector<MetadataCache::Leader>& leaders = topic.info->leaders;
  if (topic.queues.size() < leaders.size()) topic.queues.resize(leaders.size());
  const std::optional<std::int32_t> current = topic.sticky.partition();
  if (current && *current < std::ssize(leaders)) {
    const PartitionQueue* queue = topic.queues[*current];
    const bool room = queue != nullptr && queue->room_for(record, config_.batch_size) != nullptr;
    if (!topic.sticky.should_move(config_.batch_size, room)) return *current;
  }
  std::vector<StickyPartitioner::Candidate> candidates;
  for (std::size_t index = 0; index < leaders.size(); ++index) {
    const PartitionQueue* queue = topic.queues[index];
    candidates.push_back({leaders[index].id.known(), queue != nullptr ? queue->batches.size() : 0});
  }
  topic.sticky.move(candidates, runtime_.random);
  return *topic.sticky.partition();
}

PartitionQueue& Accumulator::queue_of(TopicQueues& topic, const std::string& name,
                                      std::int32_t index) {
  if (index >= std::ssize(topic.queues)) topic.queues.resize(index + 1);
  PartitionQueue*& queue = topic.queues[index];
  if (queue == nullptr) queue = &queues_.emplace_back(PartitionQueue{{name, index}});
  return *queue;
}

Time Accumulator::unblock() {
  for (; !blocked_.empty(); blocked_.pop_front()) {
    Blocked& next = blocked_.front();
    if (place(next.ticket, next.record, next.on_delivery)) continue;
    const ErrorCode topic_error = metadata_.track(next.record.topic).error;
    const bool hopeless = topic_error != ErrorCode::none && !is_retriable(topic_error);
    if (!hopeless && runtime_.clock.now() < next.deadline) return next.deadline;
    const ErrorCode error = hopeless ? topic_error : ErrorCode::request_timed_out;
    refuse(next.record, std::move(next.on_delivery), error);
    hooks_.on_failure(error);
  }
  out_of_memory_ = false;
  return Time::max();
}

void Accumulator::refuse(const ProducerRecord& record, OnDelivery on_delivery, ErrorCode error) {
  runtime_.events.emit(
      RecordRefused{record.topic, runtime_.events.keep(record.value.value_or("null")), error});
  if (!on_delivery) return;
  callbacks_.add([on_delivery = std::move(on_delivery),
                  delivery = Delivery{error, record.topic, record.partition.value_or(-1)}] {
    on_delivery(delivery);
  });
}

void Accumulator::abandon(Which which, ErrorCode error) {
  for (PartitionQueue& queue : queues_) {
    for (const BatchPointer& batch : std::deque(queue.batches)) {
      if (which == Which::unsent && !batch->builder) continue;
      if (batch->builder) batch->seal(Compression::none);
      runtime_.events.emit(BatchFailed{queue.partition, runtime_.events.keep(batch->bytes), error,
                                       FailureReason::transaction_over});
      finish(queue, batch, error, Offset{});
    }
  }
  for (Blocked& blocked : std::exchange(blocked_, {})) {
    refuse(blocked.record, std::move(blocked.on_delivery), error);
  }
}

// The broker answered for the whole batch, with the offset of its first record.
void Accumulator::complete(PartitionQueue& queue, const BatchPointer& batch, ErrorCode error,
                           Offset offset) {
  finish(queue, batch, error, offset);
  if (error != ErrorCode::none) hooks_.on_failure(error);
}

void Accumulator::finish(PartitionQueue& queue, const BatchPointer& batch, ErrorCode error,
                         Offset offset) {
  callbacks_.add([callbacks = std::move(batch->callbacks), alive = callbacks_.watch(),
                  delivery = Delivery{error, queue.partition.topic, queue.partition.index,
                                      offset.value}]() mutable {
    for (const OnDelivery& callback : callbacks) {
      if (callback && !alive.expired()) callback(delivery);
      if (delivery.offset >= 0) ++delivery.offset;
    }
  });
  memory_used_ -= batch->memory;
  --batch_count_;
  queue.remove(batch);
}

void Accumulator::split(PartitionQueue& queue, const BatchPointer& batch) {
  queue.split(batch, config_.compression);
  ++batch_count_;
}

void Accumulator::flush(Task on_flushed) {
  flushes_.push_back({last_ticket_, std::move(on_flushed)});
  hooks_.on_work();
}

void Accumulator::report_flushes() {
  if (flushes_.empty()) return;
  Ticket unfinished = blocked_.empty() ? last_ticket_ + 1 : blocked_.front().ticket;
  for (const PartitionQueue& queue : queues_) {
    if (const auto oldest = queue.oldest()) unfinished = std::min(unfinished, oldest->first_ticket);
  }
  for (; !flushes_.empty() && flushes_.front().last_ticket < unfinished; flushes_.pop_front()) {
    flushes_.front().on_flushed();
  }
}

}  // namespace minikafka
