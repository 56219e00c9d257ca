// What happens in a transactional producer, and in a consumer that reads its records.
#pragma once

#include "common/events/client_group_events.h"

namespace minikafka {

struct ProducerInitialized {
  std::string transactional_id;
  ProducerId id;
  ProducerEpoch epoch;
};

// Nothing is sent: the coordinator hears of the transaction with its first partition.
struct TransactionBegun {
  std::string transactional_id;
};

// A new producer has taken up an earlier one's open transaction, without fencing it.
struct TransactionAdopted {
  std::string transactional_id;
  ProducerId id;
  ProducerEpoch epoch;
};

// A group's positions are now part of the transaction.
struct OffsetsSent {
  std::string group;
  std::vector<PartitionPosition> positions;
};

struct TransactionEndRequested {
  bool commit = false;
};

// The coordinator has made the decision durable. The markers may be still to come.
struct TransactionEndReported {
  bool commit = false;
};

// The transaction can only be aborted now; or, if it is fatal, the producer can do nothing more.
struct TransactionFailed {
  ErrorCode error = ErrorCode::none;
  bool fatal = false;
};

struct AbortedBatchSkipped {
  TopicPartition partition;
  Bytes batch;
};

}  // namespace minikafka
