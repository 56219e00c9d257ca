#include "client/producer/partition_queue.h"

namespace minikafka {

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
    count.numbered += batch->numbered() ? 1 : 0;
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
    if (!found || batch->first_ticket < found->first_ticket) found = batch;
    if (batch->builder) break;
  }
  return found;
}

void PartitionQueue::remove(const BatchPointer& batch) {
  batches.erase(std::ranges::find(batches, batch));
}

void PartitionQueue::split(const BatchPointer& batch, Compression compression) {
  const Bytes whole = std::move(batch->bytes);
  const std::int32_t half = batch->record_count() / 2;
  const auto second = std::make_shared<ProducerBatch>(*batch);
  batch->callbacks.resize(half);
  second->callbacks.erase(second->callbacks.begin(), second->callbacks.begin() + half);
  second->memory = batch->memory / 2;
  batch->memory -= second->memory;
  if (batch->numbered()) second->stamp.first_sequence = advance(batch->stamp.first_sequence, half);

  RecordReader reader{Batch(whole)};
  for (const BatchPointer& part : {batch, second}) {
    part->builder.emplace();
    while (part->builder->record_count() < part->record_count()) part->builder->add(*reader.next());
    part->seal(compression);
    part->attempts = 0;
  }
  batches.insert(std::ranges::find(batches, batch) + 1, second);
}

}  // namespace minikafka
