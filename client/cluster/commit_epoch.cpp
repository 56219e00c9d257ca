// The rule that commit_epoch.h explains.
#include "client/cluster/commit_epoch.h"

namespace minikafka {

LeaderEpoch commit_epoch(const ReadMarks& read, const TopicPartition& partition,
                         std::int64_t offset) {
  const auto mark = read.find(partition);
  if (mark == read.end() || offset > mark->second.offset) return {};
  return LeaderEpoch(mark->second.leader_epoch);
}

}  // namespace minikafka
