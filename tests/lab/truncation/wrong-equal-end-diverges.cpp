// It says that a follower has diverged when it ends just where the leader's epoch does (point 3).
#include "broker/partition/truncation.h"

namespace minikafka {

bool has_diverged(LeaderEpoch follower_epoch, Offset follower_end, EpochEnd leaders) {
  return leaders.epoch < follower_epoch || leaders.end_offset <= follower_end;
}

Decision<Offset> truncation_point(EpochEnd leaders, EpochEnd followers) {
  if (!followers.end_offset.known()) return leaders.end_offset;
  return std::min(leaders.end_offset, followers.end_offset);
}

}  // namespace minikafka
