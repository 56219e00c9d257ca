// What happens in a scenario's applications. Members named `value` or `values` are records' values.
#pragma once

#include "common/events/event.h"
#include "minikafka/error_code.h"

namespace minikafka {

// The application has come to where the script waits to strike it.
struct PointReached {
  std::string point;
  Bytes value;  // Empty for a job.
};

// A processor could not finish a record.
struct WorkAbandoned {
  Bytes value;
  ErrorCode error = ErrorCode::none;
  bool rewinds = false;
};

// It has met an error that no retry can cure, and does nothing more.
struct ApplicationStopped {
  ErrorCode error = ErrorCode::none;
};

struct ChargeRequested {
  Bytes value;
  std::string service;
  std::string key;  // Empty without one.
  bool again = false;
};

struct Balance {
  std::string account;
  std::int64_t amount = 0;
};

// A payment service has started, and found this on its disk.
struct BooksOpened {
  std::vector<Balance> balances;
  std::vector<std::string> keys;
};

struct Charged {
  Bytes value;
  std::int64_t price = 0;
  Balance balance;  // Afterwards.
};

// A row has entered the dedupe table.
struct KeyRemembered {
  Bytes value;
  std::string key;
  bool with_charge = false;  // In the same write.
};

struct ChargeDeduplicated {
  Bytes value;
  std::string key;
};

struct BarrierSent {
  std::int64_t checkpoint = 0;
  PartitionPosition source;
};

struct BarrierArrived {
  std::int64_t checkpoint = 0;
  TopicPartition partition;
  std::int64_t missing = 0;  // How many barriers the sink still waits for.
};

// A record came behind a barrier, while the sink was waiting for another.
struct RecordHeldBack {
  Bytes value;
  TopicPartition partition;
  std::int64_t checkpoint = 0;
};

struct SinkWrote {
  using Kind = Routine;
  Bytes value;
  std::string transaction;  // A transactional id, or a file's name.
};

enum class SinkStep : std::uint8_t { begun, pre_committed, committed, recommitted, aborted, lost };
struct SinkStepped {
  SinkStep step = SinkStep::begun;
  std::int64_t checkpoint = 0;  // The one that ends this transaction.
  std::string transaction;
  std::vector<Bytes> values;  // Unknown after a restart.
  ErrorCode error = ErrorCode::none;
};

struct CheckpointCompleted {
  std::int64_t checkpoint = 0;
  std::vector<PartitionPosition> sources;
  std::string transaction;
};

struct CheckpointRestored {
  std::int64_t checkpoint = 0;  // 0 if there is none.
  std::vector<PartitionPosition> sources;
  ErrorCode error = ErrorCode::none;  // What made a running job start over.
};

}  // namespace minikafka
