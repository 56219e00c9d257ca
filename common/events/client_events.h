// What happens in a producer or a consumer. Members named `batch` hold a record batch, if traced.
#pragma once

#include "common/events/event.h"
#include "common/protocol/produce.h"

namespace minikafka {

// A record has entered the accumulator.
struct RecordQueued {
  using Kind = Routine;
  TopicPartition partition;
  Bytes value;
};

enum class SendReason : std::uint8_t {
  full,
  lingered,
  flushed,
  out_of_memory,
  riding_along,  // Another batch for the same broker was ready.
  retry,
};
struct BatchSent {
  using Kind = Routine;
  TopicPartition partition;
  Bytes batch;
  BrokerId broker;
  SendReason reason = SendReason::lingered;
};

// The application is told of success. Under acks=0 there is no offset.
struct BatchAcked {
  using Kind = Routine;
  TopicPartition partition;
  Bytes batch;
  Offset base_offset;
  Acks acks = Acks::all;
};

// The attempt failed, and the batch goes back into the accumulator.
struct BatchWillRetry {
  TopicPartition partition;
  Bytes batch;
  ErrorCode error = ErrorCode::none;
};

// The application is told of failure.
enum class FailureReason : std::uint8_t {
  not_retriable,
  no_retries_left,
  delivery_timeout,
  transaction_over
};
struct BatchFailed {
  TopicPartition partition;
  Bytes batch;
  ErrorCode error = ErrorCode::none;
  FailureReason reason = FailureReason::not_retriable;
};

// A record failed before it reached the accumulator.
struct RecordRefused {
  std::string topic;
  Bytes value;
  ErrorCode error = ErrorCode::none;
};

struct ProducerIdAssigned {
  ProducerId id;
};

// A sequence number may never reach the log, so the producer starts its sequences again.
struct ProducerEpochBumped {
  ProducerEpoch epoch;
};

// A metadata answer has named another leader than the one that the client knew.
struct LeaderLearned {
  TopicPartition partition;
  BrokerId leader;
};

// Records were handed to the application.
struct RecordsConsumed {
  using Kind = Routine;
  TopicPartition partition;
  Offset first_offset;
  Offset position;  // After them.
  std::vector<Bytes> values;
};

// The new leader's log lacks records that this consumer has already been handed.
struct TruncationNoticed {
  TopicPartition partition;
  Offset old_position;
  Offset new_position;
};

// The position was outside the log, and auto.offset.reset chose another.
struct PositionReset {
  TopicPartition partition;
  Offset old_position;
  Offset new_position;
};

}  // namespace minikafka
