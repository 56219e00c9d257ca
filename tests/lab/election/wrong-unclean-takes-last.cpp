// It takes the last live replica in an unclean election (point 4).
#include "broker/controller/election.h"

namespace minikafka {

Decision<BrokerId> elect(const Candidates& candidates) {
  for (BrokerId broker : candidates.alive) {
    if (contains(candidates.isr, broker) || contains(candidates.elr, broker)) return broker;
  }
  if (candidates.allow_unclean && !candidates.alive.empty()) return candidates.alive.back();
  return BrokerId{};
}

}  // namespace minikafka
