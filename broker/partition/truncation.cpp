// The rule that truncation.h explains.
#include "broker/partition/truncation.h"

namespace minikafka {

bool has_diverged(LeaderEpoch follower_epoch, Offset follower_end, EpochEnd leaders) {
  return leaders.epoch < follower_epoch || leaders.end_offset < follower_end;
}

Decision<Offset> truncation_point(EpochEnd leaders, EpochEnd followers) {
  // From there on, the follower has records of an epoch that the leader has never seen.
  if (followers.end_offset < leaders.end_offset) return followers.end_offset;
  return leaders.end_offset;
}

}  // namespace minikafka
