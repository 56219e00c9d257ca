// What happens to a consumer as a member of its group.
#pragma once

#include "common/events/event.h"
#include "minikafka/error_code.h"

namespace minikafka {

struct PartitionsAssigned {
  std::string group;
  std::int32_t generation = 0;
  std::vector<TopicPartition> partitions;
};

struct PartitionsRevoked {
  std::vector<TopicPartition> partitions;
  bool lost = false;  // It was out of the group already, so another may have been reading them.
};

// The application has not polled for max.poll.interval.ms, so the consumer leaves its group.
struct PollOverdue {
  std::string group;
  Duration limit;
};

// The coordinator says that this consumer is not a member of the current generation.
struct MembershipLost {
  std::string group;
  ErrorCode error = ErrorCode::none;
};

// An automatic commit that changed nothing is not reported.
struct CommitAnswered {
  std::vector<PartitionPosition> positions;
  bool automatic = false;
  ErrorCode error = ErrorCode::none;
};

struct StartedAtCommit {
  TopicPartition partition;
  Offset offset;
};

}  // namespace minikafka
