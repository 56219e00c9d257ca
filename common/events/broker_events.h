// What happens on a broker. Members named `batch` or `batches` hold record batches, if traced.
#pragma once

#include "common/events/event.h"
#include "common/protocol/produce.h"

namespace minikafka {

// The broker has learned of an election from the controller's log.
struct BecameLeader {
  TopicPartition partition;
  LeaderEpoch epoch;
  Offset log_end;
};
struct BecameFollower {
  TopicPartition partition;
  BrokerId leader;  // None while the partition is offline.
};

// The leader wrote a producer's batch.
struct Appended {
  using Kind = Routine;
  TopicPartition partition;
  Bytes batch;
  Acks acks = Acks::all;
  BrokerIds isr;
};

// A follower copied batches from the leader.
struct Replicated {
  using Kind = Routine;
  TopicPartition partition;
  Bytes batches;
  BrokerId leader;
};

// flush.messages made the broker sync the log.
struct LogSynced {
  using Kind = Routine;
  TopicPartition partition;
  Offset log_end;
};

struct DuplicateSkipped {
  TopicPartition partition;
  Bytes batch;
  Offset original_offset;
};

// Nothing was written.
struct AppendRefused {
  TopicPartition partition;
  Bytes batch;
  ErrorCode error = ErrorCode::none;
  BrokerIds isr;                         // With NOT_ENOUGH_REPLICAS.
  std::int32_t min_insync_replicas = 0;  // With NOT_ENOUGH_REPLICAS.
  Sequence expected_sequence;            // With OUT_OF_ORDER_SEQUENCE_NUMBER.
};

// The wait of an acks=all write has ended. Whatever the error, the batch is in this log.
struct AckDecided {
  using Kind = Routine;
  TopicPartition partition;
  Offset base_offset;
  Offset end_offset;
  ErrorCode error = ErrorCode::none;
};

// On the leader.
struct WatermarkMoved {
  using Kind = Routine;
  TopicPartition partition;
  Offset from;
  Offset to;
  BrokerIds isr;
};

// The leader holds records above the high watermark, which may not move: the ISR is too small.
struct WatermarkFrozen {
  using Kind = Routine;
  TopicPartition partition;
  Offset high_watermark;
  BrokerIds isr;
  std::int32_t min_insync_replicas = 0;
};

// The leader asks the controller to change the ISR.
struct IsrShrinkProposed {
  TopicPartition partition;
  BrokerIds lagging;
  Duration max_lag{};
};
struct IsrExpandProposed {
  TopicPartition partition;
  BrokerId follower;
};

// A follower cut off the records that its leader does not have.
struct Truncated {
  TopicPartition partition;
  Offset old_end;
  Offset new_end;
  Bytes batches;
  BrokerId leader;
  LeaderEpoch common_epoch;  // The leader's last epoch that is not newer than the follower's.
};

// A follower was so far behind that the leader had deleted what it needed.
struct LogRestarted {
  TopicPartition partition;
  Offset new_start;
};

// A restarted broker found this log on its disk.
struct LogLoaded {
  TopicPartition partition;
  Offset log_end;
  bool clean_shutdown = false;
};

// Recovery found half a batch at the end of a file.
struct TornTailCut {
  std::string file;
  Offset log_end;
  std::int64_t bytes = 0;
};

enum class RetentionReason : std::uint8_t { too_old, too_large };
struct SegmentDeleted {
  TopicPartition partition;
  Offset new_start;
  RetentionReason reason = RetentionReason::too_old;
};

// A peer broke the protocol or a limit, and its connection was closed.
enum class CloseReason : std::uint8_t { malformed, unknown_api, unknown_version, too_many };
struct ConnectionRefused {
  std::string client_id;
  CloseReason reason = CloseReason::malformed;
  std::int16_t api_key = -1;
};

// The broker needs the controller and gets no answer. Said once, until it gets one.
struct ControllerUnreachable {
  std::string address;
};

// The node has stopped by itself, because it cannot go on. `why` is the error's message.
struct NodeFailed {
  std::string why;
};

}  // namespace minikafka
