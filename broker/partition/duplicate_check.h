// duplicate_check.h: is this batch new, a retry, or out of order?
//
// A producer cannot tell a lost request from a lost answer, so it sends again. An idempotent one
// numbers its records for each partition, and the leader remembers the numbers of its last five
// batches. A retry is answered with its original offset, and is not written again.
//
// Invariant: within a producer's epoch, the log holds its sequences once each and in order.
// In Kafka:  ProducerStateEntry.findDuplicateBatch, ProducerAppendInfo.checkSequence.
// Lessons:   lost-ack, reordering, idempotence-limits.
#pragma once

#include "broker/log/producer_states.h"

namespace minikafka {

struct SequenceCheck {
  enum class Kind : std::uint8_t { append, duplicate, refuse } kind = Kind::append;
  Offset original_offset;             // Of a duplicate.
  ErrorCode error = ErrorCode::none;  // Of a refusal.
};

// For a batch of a producer that this partition knows.
[[nodiscard]] Decision<SequenceCheck> check_sequence(const ProducerState& producer, Batch batch);

}  // namespace minikafka
