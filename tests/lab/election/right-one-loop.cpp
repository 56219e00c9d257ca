// It looks for a complete replica in one loop, and then tries an unclean election.
#include "broker/controller/election.h"

namespace minikafka {

Decision<BrokerId> elect(const Candidates& candidates) {
  for (BrokerId broker : candidates.alive) {
    if (contains(candidates.isr, broker) || contains(candidates.elr, broker)) return broker;
  }
  if (candidates.allow_unclean && !candidates.alive.empty()) return candidates.alive.front();
  return BrokerId{};
}

}  // namespace minikafka
