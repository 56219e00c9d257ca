// It compares only the offsets, and misses an epoch that the leader never had (point 1).
#include "broker/partition/truncation.h"

namespace minikafka {

bool has_diverged(LeaderEpoch follower_epoch, Offset follower_end, EpochEnd leaders) {
  return leaders.end_offset < follower_end;
}

Decision<Offset> truncation_point(EpochEnd leaders, EpochEnd followers) {
  if (!followers.end_offset.known()) return leaders.end_offset;
  return std::min(leaders.end_offset, followers.end_offset);
}

}  // namespace minikafka
