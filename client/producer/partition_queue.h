// One partition's batches, from their first record until the application is told their outcome.
#pragma once

#include <deque>
#include <memory>

#include "client/producer/sequences.h"
#include "common/records/record.h"
#include "minikafka/types.h"

namespace minikafka {

// Counts a producer's records from 1, in the order of their send() calls.
using Ticket = std::uint64_t;

struct ProducerBatch {
  Ticket first_ticket = 0;
  Time created;
  std::size_t memory = 0;             // Its share of buffer.memory.
  std::vector<OnDelivery> callbacks;  // One for each record.

  std::optional<BatchBuilder> builder;  // Until it is first sent.
  Bytes bytes;                          // From then on.
  ProducerStamp stamp;

  bool in_flight = false;
  std::int64_t attempts = 0;
  std::optional<Time> retry_at;
  LeaderEpoch sent_under;

  [[nodiscard]] std::int32_t record_count() const {
    return static_cast<std::int32_t>(callbacks.size());
  }
  [[nodiscard]] bool numbered() const { return stamp.first_sequence.known(); }
  [[nodiscard]] std::size_t size() const { return builder ? builder->size() : bytes.size(); }
  // Packs it, if that is still to do, and writes the stamp into it.
  void seal(Compression compression);
};
using BatchPointer = std::shared_ptr<ProducerBatch>;

struct PartitionQueue {
  TopicPartition partition;
  std::deque<BatchPointer> batches;  // Those that have been sent come first.
  Sequences sequences;

  // The first that is not in flight, or null.
  [[nodiscard]] BatchPointer next_to_send() const;
  [[nodiscard]] Sequences::Unfinished unfinished() const;
  // The last batch, if a record may still join it and fits.
  [[nodiscard]] ProducerBatch* room_for(const RecordView& record, std::size_t batch_size) const;
  // The batch that was created first, or null.
  [[nodiscard]] BatchPointer oldest() const;

  void remove(const BatchPointer& batch);
  // Replaces a batch of several records by its two halves. Each record keeps its sequence number.
  void split(const BatchPointer& batch, Compression compression);
};

}  // namespace minikafka
