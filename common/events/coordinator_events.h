// What happens to transactions and groups on a broker. A `member` is named by its client id.
#pragma once

#include "common/events/event.h"
#include "common/protocol/coordination.h"
#include "minikafka/error_code.h"

namespace minikafka {

// The broker now leads a partition of an internal topic, and has replayed it.
struct CoordinatorLoaded {
  TopicPartition partition;
  std::vector<std::string> ids;  // The groups or transactional ids that it found.
};

enum class TransactionCause : std::uint8_t {
  initialised,
  partitions_added,
  ended,   // As the producer asked.
  fenced,  // A successor has taken the transactional id.
  timed_out,
  markers_written,
};
// Said when the new state is replicated, which is when it starts to count.
struct TransactionChanged {
  std::string transactional_id;
  ProducerId producer_id;
  ProducerEpoch epoch;
  TransactionState from = TransactionState::empty;
  TransactionState to = TransactionState::empty;
  TransactionCause cause = TransactionCause::initialised;
  std::vector<TopicPartition> partitions;
  Duration timeout{};
};

// A new coordinator found a decision whose markers may not all be written.
struct DecisionRecovered {
  std::string transactional_id;
  bool commit = false;
};

// Nothing has changed. Errors that only ask the producer to try again are not told.
struct TransactionRefused {
  std::string transactional_id;
  std::string request;  // The API's name.
  ErrorCode error = ErrorCode::none;
  ProducerEpoch epoch;
  ProducerEpoch current_epoch;
  TransactionState state = TransactionState::empty;
};

struct TransactionalIdExpired {
  std::string transactional_id;
};

// On the leader of one of the transaction's partitions.
struct MarkerWritten {
  using Kind = Routine;
  TopicPartition partition;
  Offset offset;
  ProducerId producer_id;
  ProducerEpoch epoch;
  bool commit = false;
};

// On the leader. Told only when it had been held below the high watermark.
struct StableOffsetMoved {
  using Kind = Routine;
  TopicPartition partition;
  Offset from;
  Offset to;
};

// On the leader. The high watermark has moved, and the last stable offset could not follow.
struct StableOffsetHeld {
  using Kind = Routine;
  TopicPartition partition;
  Offset last_stable_offset;
};

enum class RebalanceCause : std::uint8_t { joined, rejoined, member_removed, not_stored };
// The group is in PreparingRebalance: every member must join again.
struct RebalanceStarted {
  std::string group;
  RebalanceCause cause = RebalanceCause::joined;
  std::string member;
};

// The group is in CompletingRebalance, or Empty if it has no members.
struct GenerationStarted {
  std::string group;
  Generation generation;
  std::vector<std::string> members;
  std::string leader;
};

// The group is Stable. Shares have partitions only if its members are consumers.
struct GroupStabilised {
  struct Share {
    std::string member;
    std::vector<TopicPartition> partitions;
  };
  std::string group;
  Generation generation;
  std::vector<Share> shares;
};

enum class RemovalReason : std::uint8_t { left, session_expired, did_not_rejoin, did_not_sync };
struct MemberRemoved {
  std::string group;
  std::string member;
  RemovalReason reason = RemovalReason::left;
  Duration timeout{};
};

// Replicated. Offsets that are part of a transaction stay pending until its marker arrives.
struct OffsetsStored {
  using Kind = Routine;
  std::string group;
  std::string member;
  std::vector<PartitionPosition> offsets;
  bool pending = false;
};

struct PendingOffsetsEnded {
  using Kind = Routine;
  std::string group;
  std::vector<PartitionPosition> offsets;
  bool commit = false;
};

struct OffsetsRefused {
  std::string group;
  std::string member;
  ErrorCode error = ErrorCode::none;
  Generation generation;
  Generation current_generation;
};

struct OffsetsExpired {
  std::string group;
  std::vector<TopicPartition> partitions;
};

struct GroupDeleted {
  std::string group;
  bool expired = false;
};

struct LogCompacted {
  TopicPartition partition;
  Offset end;  // Of the compacted part.
  std::int64_t records_before = 0;
  std::int64_t records_after = 0;
};

}  // namespace minikafka
