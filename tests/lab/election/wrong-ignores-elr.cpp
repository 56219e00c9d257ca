// It forgets the ELR (point 2).
#include "broker/controller/election.h"

namespace minikafka {

Decision<BrokerId> elect(const Candidates& candidates) {
  for (BrokerId broker : candidates.alive) {
    if (contains(candidates.isr, broker)) return broker;
  }
  if (candidates.allow_unclean && !candidates.alive.empty()) return candidates.alive.front();
  return BrokerId{};
}

}  // namespace minikafka
