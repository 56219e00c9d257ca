// partitioner.h: which partition gets a record that names none?
//
// Order holds only within a partition, so records with one key must always go to the same one.
// Records without a key may go anywhere. They stick to one partition for batch.size bytes,
// because spreading them one by one would leave every batch nearly empty.
//
// Invariant: a key's partition depends on the key and the number of partitions alone.
// In Kafka:  BuiltInPartitioner.
// Lessons:   batching, keys-and-order, more-partitions.
#pragma once

#include <optional>

#include "common/runtime/random.h"

namespace minikafka {

[[nodiscard]] std::uint32_t murmur2(BytesView key);

[[nodiscard]] std::int32_t partition_for_key(BytesView key, std::size_t partitions);

class StickyPartitioner {
 public:
  struct Candidate {
    bool has_leader = false;
    std::size_t queued_batches = 0;
  };

  // Nothing before the first move.
  [[nodiscard]] std::optional<std::int32_t> partition() const { return partition_; }
  void count(std::size_t bytes) { bytes_ += bytes; }

  // It stays for up to twice as long to finish a batch. Sending a batch is no reason to move.
  [[nodiscard]] bool should_move(std::size_t batch_size, bool open_batch_has_room) const;

  // A long queue means a slow broker, so short ones are likelier. It may choose the same again.
  void move(const std::vector<Candidate>& candidates, Random& random);

 private:
  std::optional<std::int32_t> partition_;
  std::size_t bytes_ = 0;
};

}  // namespace minikafka
