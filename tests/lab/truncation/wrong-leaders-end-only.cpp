// It always cuts at the leader's end, even if the follower's epoch ends earlier (point 3).
#include "broker/partition/truncation.h"

namespace minikafka {

bool has_diverged(LeaderEpoch follower_epoch, Offset follower_end, EpochEnd leaders) {
  return leaders.epoch < follower_epoch || leaders.end_offset < follower_end;
}

Decision<Offset> truncation_point(EpochEnd leaders, EpochEnd followers) {
  return leaders.end_offset;
}

}  // namespace minikafka
