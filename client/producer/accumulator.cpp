// accumulator.cpp: a record's life in the producer, from send() to its callback.
//
//   send() --> blocked --------> open batch --------> sealed batch --------> callback
//                (1)                 (2)                   (3)                  (4)
//              waits for         takes more            is sent, and
//              metadata or       records               sent again
//              buffer.memory
//
// A record passes (1) at once if it can. Each partition has a queue of batches, of which only the
// last takes records. The sender seals a batch when it first sends it, and decides its outcome.
//
// All of this is memory. If the producer dies, a record at (1) or (2) is lost, and one at (3) may
// or may not be in the log. In neither case is the application told.
//
// Invariant: while the producer lives, every record leaves through exactly one callback.
// In Kafka:  RecordAccumulator, ProducerBatch and BufferPool.
// Lessons:   first-record, batching, buffer-full.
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

// The most that a batch of this record alone can take, estimated as Java's producer does.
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

ErrorCode check_record(const ProducerRecord& record, const ProducerConfig& config) {
  if (record.topic.empty() || record.topic.size() > longest_topic_name) {
    return ErrorCode::invalid_topic_exception;
  }
  if (record.partition.value_or(0) < 0) return ErrorCode::invalid_request;
  if (record.timestamp.value_or(0) < 0) return ErrorCode::invalid_timestamp;
  const bool fits = size_alone(record) <= std::min(config.max_request_size, config.buffer_memory);
  return fits ? ErrorCode::none : ErrorCode::message_too_large;
}

}  // namespace

void ProducerBatch::seal(Compression compression) {
  if (!builder) return stamp_producer(bytes, stamp);
  bytes = builder->finish(compression, stamp);
  builder.reset();
}

BatchPointer PartitionQueue::next_to_send() const {
  const auto found = std::ranges::find(batches, false, &ProducerBatch::in_flight);
  return found == batches.end() ? nullptr : *found;
}

Sequences::Unfinished PartitionQueue::unfinished() const {
  Sequences::Unfinished count;
  for (const BatchPointer& batch : batches) {
    if (batch->builder) break;
    count.numbered += batch->has_sequence() ? 1 : 0;
    count.in_flight += batch->in_flight ? 1 : 0;
  }
  return count;
}

ProducerBatch* PartitionQueue::room_for(const RecordView& record, std::size_t batch_size) const {
  if (batches.empty()) return nullptr;
  ProducerBatch& last = *batches.back();
  const bool fits = last.builder && last.size() + last.builder->size_of(record) <= batch_size;
  return fits ? &last : nullptr;
}

BatchPointer PartitionQueue::oldest() const {
  // Retries can change the order of the batches that have been sent, but not of the rest.
  BatchPointer found;
  for (const BatchPointer& batch : batches) {
    if (!found || batch->first_send < found->first_send) found = batch;
    if (batch->builder) break;
  }
  return found;
}

Accumulator::Accumulator(Runtime runtime, const ProducerConfig& config, MetadataCache& metadata,
                         Callbacks& callbacks, Hooks hooks)
    : runtime_(runtime),
      config_(config),
      metadata_(metadata),
      callbacks_(callbacks),
      hooks_(std::move(hooks)) {}

SendId Accumulator::add(const ProducerRecord& record, OnDelivery on_delivery) {
  if (const ErrorCode error = check_record(record, config_); error != ErrorCode::none) {
    const RefusalReason too_large = config_.max_request_size <= config_.buffer_memory
                                        ? RefusalReason::larger_than_request
                                        : RefusalReason::larger_than_buffer;
    refuse(record, std::move(on_delivery), error,
           error == ErrorCode::message_too_large ? too_large : RefusalReason::error);
    hooks_.on_failure(error);
    return 0;
  }

  // (1) A record also waits if an earlier one does. Otherwise it could reach the log first.
  const SendId id = ++last_send_;
  if (blocked_.empty() && place(id, record, on_delivery)) return id;
  blocked_.push_back(
      {id, runtime_.clock.now() + config_.max_block, record, std::move(on_delivery)});
  note_lack_of_memory(blocked_.back());
  hooks_.on_work();
  return id;
}

void Accumulator::note_lack_of_memory(Blocked& blocked) {
  if (!out_of_memory_ || std::exchange(blocked.lacks_memory, true)) return;
  const ProducerRecord& record = blocked.record;
  runtime_.events.emit(BufferFull{record.topic, runtime_.events.keep(label_of(record))});
}

// Returns false if the record has to wait, for metadata or for memory.
bool Accumulator::place(SendId id, const ProducerRecord& record, OnDelivery& on_delivery) {
  TopicQueues& topic = topics_[record.topic];
  if (topic.info == nullptr) topic.info = &metadata_.track(record.topic);
  const std::size_t partitions = topic.info->leaders.size();
  if (record.partition.value_or(0) >= static_cast<std::int32_t>(partitions)) {
    metadata_.refresh();
    out_of_memory_ = false;
    return false;
  }

  const RecordView view = view_of(record, runtime_.clock.wall_time());
  const bool sticky = !record.partition && !record.key;
  const std::int32_t index = record.partition ? *record.partition
                             : record.key     ? partition_for_key(*record.key, partitions)
                                              : sticky_partition(topic, view);

  // (2) Only the newest batch takes records, which keeps their order, and only until it is first
  // sent. A retry with more records than the first attempt would not be known as a duplicate.
  PartitionQueue& queue = queue_of(topic, record.topic, index);
  const ProducerBatch* open = queue.room_for(view, config_.batch_size);
  const std::size_t size_before = open != nullptr ? open->size() : 0;
  if (open == nullptr && !open_batch(id, queue, size_alone(record))) return false;

  ProducerBatch& batch = *queue.batches.back();
  batch.builder->add(view);
  batch.callbacks.push_back(std::move(on_delivery));
  if (sticky) topic.sticky.count(batch.size() - size_before);

  // The sender must hear of a new batch, to time its linger, and of a full one, to send it now.
  if (open == nullptr || batch.size() >= config_.batch_size) hooks_.on_work();
  if (runtime_.events.traced()) {
    runtime_.events.emit(RecordQueued{queue.partition, label_of(record)});
  }
  return true;
}

// A batch reserves its whole size at once, so adding a record to it never has to wait.
bool Accumulator::open_batch(SendId id, PartitionQueue& queue, std::size_t least_size) {
  const std::size_t memory =
      std::min(std::max(config_.batch_size, least_size), config_.buffer_memory);
  out_of_memory_ = memory_used_ + memory > config_.buffer_memory;
  if (out_of_memory_) return false;
  memory_used_ += memory;
  ++batch_count_;
  const auto& batch = queue.batches.emplace_back(
      std::make_shared<ProducerBatch>(ProducerBatch{id, runtime_.clock.now(), memory}));
  if (memory != config_.batch_size) spare_.clear();  // Together they could exceed buffer.memory.
  batch->builder.emplace(memory, spare_.empty() ? Bytes() : spare_.take_front());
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
    if (place(next.id, next.record, next.on_delivery)) continue;
    note_lack_of_memory(next);
    const ErrorCode topic_error = metadata_.track(next.record.topic).error;
    const bool permanent = topic_error != ErrorCode::none && !is_retriable(topic_error);
    if (!permanent && runtime_.clock.now() < next.deadline) return next.deadline;
    const ErrorCode error = permanent ? topic_error : ErrorCode::request_timed_out;
    const RefusalReason lack =
        out_of_memory_ ? RefusalReason::no_memory : RefusalReason::no_metadata;
    refuse(next.record, std::move(next.on_delivery), error,
           permanent ? RefusalReason::error : lack);
    hooks_.on_failure(error);
  }
  out_of_memory_ = false;
  return Time::max();
}

void Accumulator::refuse(const ProducerRecord& record, OnDelivery on_delivery, ErrorCode error,
                         RefusalReason reason) {
  runtime_.events.emit(
      RecordRefused{record.topic, runtime_.events.keep(label_of(record)), error, reason});
  if (!on_delivery) return;
  callbacks_.add([on_delivery = std::move(on_delivery),
                  delivery = Delivery{error, record.topic, record.partition.value_or(-1)}] {
    on_delivery(delivery);
  });
}

void Accumulator::fail_records(Which which, ErrorCode error) {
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

// (4) The outcome is that of the whole batch, with the offset of its first record. The batch is
// then forgotten: whatever happens to the log, this producer cannot send it again.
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
  if (batch->memory == config_.batch_size) spare_.push_back(std::move(batch->bytes));
  --batch_count_;
  queue.remove(batch);
}

// Each record keeps its sequence number, so the batches behind these two need no new ones.
void Accumulator::split(PartitionQueue& queue, const BatchPointer& batch) {
  const Bytes whole = std::move(batch->bytes);
  const std::int32_t half = batch->record_count() / 2;
  const auto second = std::make_shared<ProducerBatch>(*batch);
  batch->callbacks.resize(half);
  second->callbacks.erase(second->callbacks.begin(), second->callbacks.begin() + half);
  second->memory = batch->memory / 2;
  batch->memory -= second->memory;
  if (batch->has_sequence()) {
    second->stamp.first_sequence = advance(batch->stamp.first_sequence, half);
  }

  RecordReader reader{Batch(whole)};
  for (const BatchPointer& part : {batch, second}) {
    part->builder.emplace();
    while (part->builder->record_count() < part->record_count()) part->builder->add(*reader.next());
    part->seal(config_.compression);
    part->attempts = 0;
  }
  queue.batches.insert(std::ranges::find(queue.batches, batch) + 1, second);
  ++batch_count_;
}

void Accumulator::flush(Task on_flushed) {
  flushes_.push_back({last_send_, std::move(on_flushed)});
  hooks_.on_work();
}

// A flush waits for the records that came before it, whether they succeed or fail.
void Accumulator::report_flushes() {
  if (flushes_.empty()) return;
  SendId unfinished = blocked_.empty() ? last_send_ + 1 : blocked_.front().id;
  for (const PartitionQueue& queue : queues_) {
    if (const auto oldest = queue.oldest()) unfinished = std::min(unfinished, oldest->first_send);
  }
  for (; !flushes_.empty() && flushes_.front().last_send < unfinished; flushes_.pop_front()) {
    flushes_.front().on_flushed();
  }
}

std::vector<TopicPartition> Accumulator::waiting_partitions() const {
  std::vector<TopicPartition> partitions;
  for (const PartitionQueue& queue : queues_) {
    if (!queue.batches.empty()) partitions.push_back(queue.partition);
  }
  return partitions;
}

}  // namespace minikafka
