// It holds no unclean election while the ELR has members, though all are dead (point 3).
#include "broker/controller/election.h"

namespace minikafka {

Decision<BrokerId> elect(const Candidates& candidates) {
  for (BrokerId broker : candidates.alive) {
    if (contains(candidates.isr, broker) || contains(candidates.elr, broker)) return broker;
  }
  if (!candidates.elr.empty()) return BrokerId{};
  if (candidates.allow_unclean && !candidates.alive.empty()) return candidates.alive.front();
  return BrokerId{};
}

}  // namespace minikafka
