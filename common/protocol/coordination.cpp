#include "common/protocol/coordination.h"

#include <bit>

namespace minikafka {
namespace {

// String.hashCode, which runs over UTF-16 code units.
std::uint32_t java_hash(std::string_view utf8) {
  std::uint32_t hash = 0;
  for (std::size_t at = 0; at < utf8.size();) {
    const auto lead = static_cast<std::uint8_t>(utf8[at++]);
    const int length = std::countl_one(lead);
    std::uint32_t point = lead & (0x7FU >> length);
    for (int more = length - 1; more > 0 && at < utf8.size(); --more) {
      point = point << 6 | (static_cast<std::uint8_t>(utf8[at++]) & 0x3FU);
    }
    if (point > 0xFFFF) {
      hash = 31 * hash + 0xD800 + ((point - 0x10000) >> 10);
      point = 0xDC00 + (point & 0x3FF);
    }
    hash = 31 * hash + point;
  }
  return hash;
}

}  // namespace

std::int32_t coordinator_partition(std::string_view key, std::size_t partitions) {
  const auto hash = static_cast<std::int32_t>(java_hash(key));
  return hash == INT32_MIN ? 0 : std::abs(hash) % static_cast<std::int32_t>(partitions);
}

std::string state_name(GroupState state) {
  switch (state) {
    case GroupState::empty: return "Empty";
    case GroupState::preparing_rebalance: return "PreparingRebalance";
    case GroupState::completing_rebalance: return "CompletingRebalance";
    case GroupState::assigning: return "Assigning";
    case GroupState::reconciling: return "Reconciling";
    case GroupState::stable: return "Stable";
    case GroupState::dead: break;
  }
  return "Dead";
}

std::string state_name(TransactionState state) {
  switch (state) {
    case TransactionState::empty: return "Empty";
    case TransactionState::ongoing: return "Ongoing";
    case TransactionState::prepare_commit: return "PrepareCommit";
    case TransactionState::prepare_abort: return "PrepareAbort";
    case TransactionState::complete_commit: return "CompleteCommit";
    case TransactionState::complete_abort: return "CompleteAbort";
  }
  return "Unknown";
}

}  // namespace minikafka
