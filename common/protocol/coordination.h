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
  assigning,  // This and the next are the states of a rebalance under KIP-848.
  reconciling,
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

// The protocol of transactions (KIP-890). A cluster has one version, and tells its clients. One
// that has version 2 also serves producers that know only version 1: each request says which it
// follows.
//
//   version 1   The producer adds each partition before it writes there. Its epoch stays the same
//               from one transaction to the next, so a delayed message can act on the wrong one.
//   version 2   A write adds its own partition. The end of every transaction raises the epoch.
enum class TransactionVersion : std::int16_t { v1 = 1, v2 = 2 };
constexpr std::string_view transaction_feature = "transaction.version";

// As Kafka spells them: "PreparingRebalance", "CompleteCommit".
[[nodiscard]] std::string state_name(GroupState state);
[[nodiscard]] std::string state_name(TransactionState state);

}  // namespace minikafka
