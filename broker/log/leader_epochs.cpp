// The rule that leader_epochs.h explains.
#include "broker/log/leader_epochs.h"

namespace minikafka {

void LeaderEpochs::observe(LeaderEpoch epoch, Offset offset) {
  if (epoch == latest() || !epoch.known()) return;
  // A leader that wrote nothing may have marked an epoch that the log then never got.
  while (!starts_.empty() && (starts_.back().offset >= offset || starts_.back().epoch >= epoch)) {
    starts_.pop_back();
  }
  starts_.push_back({epoch, offset});
}

void LeaderEpochs::truncate(Offset log_end) {
  std::erase_if(starts_, [log_end](const Start& start) { return start.offset >= log_end; });
}

LeaderEpoch LeaderEpochs::epoch_at(Offset offset) const {
  const auto later = std::ranges::upper_bound(starts_, offset, {}, &Start::offset);
  return later == starts_.begin() ? LeaderEpoch{} : std::prev(later)->epoch;
}

EpochEnd LeaderEpochs::end_of(LeaderEpoch asked, Offset log_end) const {
  if (!asked.known() || asked > latest()) return {};
  if (asked == latest()) return {asked, log_end};
  const auto later = std::ranges::upper_bound(starts_, asked, {}, &Start::epoch);
  return {later == starts_.begin() ? asked : std::prev(later)->epoch, later->offset};
}

}  // namespace minikafka
