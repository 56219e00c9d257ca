// It cuts at the later of the two ends, so the records that differ stay (point 3).
#include "broker/partition/truncation.h"

namespace minikafka {

bool has_diverged(LeaderEpoch follower_epoch, Offset follower_end, EpochEnd leaders) {
  return leaders.epoch < follower_epoch || leaders.end_offset < follower_end;
}

Decision<Offset> truncation_point(EpochEnd leaders, EpochEnd followers) {
  if (!followers.end_offset.known()) return leaders.end_offset;
  return std::max(leaders.end_offset, followers.end_offset);
}

}  // namespace minikafka
