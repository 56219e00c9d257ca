// The nouns of Kafka, as types that the compiler keeps apart.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "minikafka/topic_partition.h"

namespace minikafka {

using Bytes = std::string;
using BytesView = std::string_view;

using Duration = std::chrono::microseconds;
using Time = std::chrono::time_point<std::chrono::steady_clock, Duration>;  // Never goes back.
using Timestamp = std::int64_t;  // Wall time as records carry it: milliseconds since 1970.
using namespace std::chrono_literals;

[[nodiscard]] constexpr std::int64_t to_millis(Duration duration) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(duration).count();
}

// An integer with a meaning. As on Kafka's wire, -1 says "none", and that is the default.
template <class Meaning, class Integer>
struct Number {
  Integer value = -1;

  constexpr Number() = default;
  constexpr explicit Number(Integer number) : value(number) {}

  [[nodiscard]] constexpr bool known() const { return value >= 0; }
  constexpr auto operator<=>(const Number&) const = default;
  constexpr Number operator+(std::int64_t steps) const {
    return Number(static_cast<Integer>(value + steps));
  }
  constexpr Number operator-(std::int64_t steps) const { return *this + -steps; }
  constexpr std::int64_t operator-(Number other) const { return value - other.value; }
};

using Offset = Number<struct OffsetTag, std::int64_t>;  // A record's place in its partition.
using BrokerId = Number<struct BrokerIdTag, std::int32_t>;
using BrokerEpoch = Number<struct BrokerEpochTag, std::int64_t>;        // Rises at each restart.
using LeaderEpoch = Number<struct LeaderEpochTag, std::int32_t>;        // Rises at each election.
using PartitionEpoch = Number<struct PartitionEpochTag, std::int32_t>;  // Also at ISR changes.
using ProducerId = Number<struct ProducerIdTag, std::int64_t>;
using ProducerEpoch = Number<struct ProducerEpochTag, std::int16_t>;
using Sequence = Number<struct SequenceTag, std::int32_t>;  // Counts one producer's records.

struct ProducerIdAndEpoch {
  ProducerId id;
  ProducerEpoch epoch;

  auto operator<=>(const ProducerIdAndEpoch&) const = default;
};

// Sequences wrap to 0 after the largest 32-bit integer.
[[nodiscard]] constexpr Sequence advance(Sequence sequence, std::int64_t records) {
  return Sequence(static_cast<std::int32_t>((sequence.value + records) & INT32_MAX));
}

// Finds a TopicPartition in a map that has std::less<>, without a copy of the topic's name.
struct PartitionKey {
  std::string_view topic;
  std::int32_t index = 0;

  PartitionKey(std::string_view name, std::int32_t number) : topic(name), index(number) {}
  PartitionKey(const TopicPartition& name) : topic(name.topic), index(name.index) {}

  friend auto operator<=>(const PartitionKey&, const PartitionKey&) = default;
};

using BrokerIds = std::vector<BrokerId>;
using Uuid = std::array<std::uint8_t, 16>;

template <class Items, class Item>
[[nodiscard]] bool contains(const Items& items, const Item& item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

[[nodiscard]] inline BrokerIds without(BrokerIds brokers, BrokerId broker) {
  std::erase(brokers, broker);
  return brokers;
}

}  // namespace minikafka
