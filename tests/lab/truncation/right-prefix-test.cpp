// It asks whether the follower's log is a prefix, and never finds that an empty one has diverged.
#include "broker/partition/truncation.h"

namespace minikafka {

bool has_diverged(LeaderEpoch follower_epoch, Offset follower_end, EpochEnd leaders) {
  if (follower_end == Offset(0)) return false;
  const bool is_prefix = leaders.epoch == follower_epoch && follower_end <= leaders.end_offset;
  return !is_prefix;
}

Decision<Offset> truncation_point(EpochEnd leaders, EpochEnd followers) {
  Offset cut = leaders.end_offset;
  if (followers.end_offset.known() && followers.end_offset < cut) cut = followers.end_offset;
  return cut;
}

}  // namespace minikafka
