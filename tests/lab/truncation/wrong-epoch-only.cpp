// It compares only the epochs, and misses a longer tail in the same epoch (point 1).
#include "broker/partition/truncation.h"

namespace minikafka {

bool has_diverged(LeaderEpoch follower_epoch, Offset follower_end, EpochEnd leaders) {
  return leaders.epoch < follower_epoch;
}

Decision<Offset> truncation_point(EpochEnd leaders, EpochEnd followers) {
  if (!followers.end_offset.known()) return leaders.end_offset;
  return std::min(leaders.end_offset, followers.end_offset);
}

}  // namespace minikafka
