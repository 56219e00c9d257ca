// The types of groups and transactions, and the rule that gives each one its coordinator.
#pragma once

#include "common/base/types.h"

namespace minikafka {

constexpr std::string_view offsets_topic = "__consumer_offsets";
constexpr std::string_view transactions_topic = "__transaction_state";

// A group or a transactional id belongs to one partition of its internal topic, by Java's string
// hash. Whoever leads that partition is its coordinator.
[[nodiscard]] std::int32_t coordinator_partition(std::string_view key, std::size_t partitions);

using Generation = Number<struct GenerationTag, std::int32_t>;  // Rises at each rebalance.
using CoordinatorEpoch = LeaderEpoch;  // That of the coordinator's partition.

enum class GroupState : std::uint8_t {
  empty,
  preparing_rebalance,
  completing_rebalance,
  stable,
  dead,
};

// The numbers are those in __transaction_state.
enum class TransactionState : std::int8_t {
  empty = 0,
  ongoing = 1,
  prepare_commit = 2,
  prepare_abort = 3,
  complete_commit = 4,
  complete_abort = 5,
};

// As Kafka spells them: "PreparingRebalance", "CompleteCommit".
[[nodiscard]] std::string state_name(GroupState state);
[[nodiscard]] std::string state_name(TransactionState state);

}  // namespace minikafka
