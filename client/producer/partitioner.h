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

// The hash of Java's producer. With any other, two clients would send one key to two partitions.
[[nodiscard]] inline std::uint32_t murmur2(BytesView key) {
  constexpr std::uint32_t kafka_seed = 0x9747b28c;
  constexpr std::uint32_t multiplier = 0x5bd1e995;
  const auto little_endian = [](BytesView bytes) {
    std::uint32_t word = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      word |= std::uint32_t{static_cast<std::uint8_t>(bytes[i])} << (8 * i);
    }
    return word;
  };
  std::uint32_t hash = kafka_seed ^ static_cast<std::uint32_t>(key.size());
  for (; key.size() >= 4; key.remove_prefix(4)) {
    const std::uint32_t word = little_endian(key.substr(0, 4)) * multiplier;
    hash = (hash * multiplier) ^ ((word ^ (word >> 24)) * multiplier);
  }
  if (!key.empty()) hash = (hash ^ little_endian(key)) * multiplier;
  hash = (hash ^ (hash >> 13)) * multiplier;
  return hash ^ (hash >> 15);
}

// Partitions without a leader count too: the key waits for its partition, to keep its order.
[[nodiscard]] inline std::int32_t partition_for_key(BytesView key, std::size_t partitions) {
  return static_cast<std::int32_t>((murmur2(key) & 0x7fffffff) % partitions);
}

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
  [[nodiscard]] bool should_move(std::size_t batch_size, bool open_batch_has_room) const {
    return bytes_ >= (open_batch_has_room ? 2 * batch_size : batch_size);
  }

  // A long queue means a slow broker, so short ones are likelier. It may choose the same again.
  void move(const std::vector<Candidate>& candidates, Random& random) {
    const bool any_leader = std::ranges::any_of(candidates, &Candidate::has_leader);
    const std::size_t longest =
        std::ranges::max(candidates, {}, &Candidate::queued_batches).queued_batches;
    std::vector<std::size_t> weight_so_far;
    std::size_t total = 0;
    for (const Candidate& candidate : candidates) {
      if (candidate.has_leader || !any_leader) total += longest + 1 - candidate.queued_batches;
      weight_so_far.push_back(total);
    }
    const auto drawn = std::ranges::upper_bound(weight_so_far, random.below(total));
    partition_ = static_cast<std::int32_t>(drawn - weight_so_far.begin());
    bytes_ = 0;
  }

 private:
  std::optional<std::int32_t> partition_;
  std::size_t bytes_ = 0;
};

}  // namespace minikafka
