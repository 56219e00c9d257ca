#include "client/producer/murmur2.h"

namespace minikafka {
namespace {

std::uint32_t little_endian(BytesView bytes) {
  std::uint32_t word = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    word |= std::uint32_t{static_cast<std::uint8_t>(bytes[i])} << (8 * i);
  }
  return word;
}

}  // namespace

std::uint32_t murmur2(BytesView key) {
  constexpr std::uint32_t kafka_seed = 0x9747b28c;
  constexpr std::uint32_t multiplier = 0x5bd1e995;
  std::uint32_t hash = kafka_seed ^ static_cast<std::uint32_t>(key.size());
  for (; key.size() >= 4; key.remove_prefix(4)) {
    const std::uint32_t word = little_endian(key.substr(0, 4)) * multiplier;
    hash = (hash * multiplier) ^ ((word ^ (word >> 24)) * multiplier);
  }
  if (!key.empty()) hash = (hash ^ little_endian(key)) * multiplier;
  hash = (hash ^ (hash >> 13)) * multiplier;
  return hash ^ (hash >> 15);
}

}  // namespace minikafka
