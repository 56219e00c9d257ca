// The rule that partitioner.h explains.
#include "client/producer/partitioner.h"

namespace minikafka {

// The hash of Java's producer. With any other, two clients would send one key to two partitions.
std::uint32_t murmur2(BytesView key) {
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
std::int32_t partition_for_key(BytesView key, std::size_t partitions) {
  return static_cast<std::int32_t>((murmur2(key) & 0x7fffffff) % partitions);
}

bool StickyPartitioner::should_move(std::size_t batch_size, bool open_batch_has_room) const {
  return bytes_ >= (open_batch_has_room ? 2 * batch_size : batch_size);
}

void StickyPartitioner::move(const std::vector<Candidate>& candidates, Random& random) {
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

}  // namespace minikafka
