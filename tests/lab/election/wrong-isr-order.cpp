// It goes by the order of the ISR or the ELR, and not by that of `alive` (point 4).
#include "broker/controller/election.h"

namespace minikafka {

Decision<BrokerId> elect(const Candidates& candidates) {
  for (BrokerId broker : candidates.isr.empty() ? candidates.elr : candidates.isr) {
    if (contains(candidates.alive, broker)) return broker;
  }
  if (candidates.allow_unclean && !candidates.alive.empty()) return candidates.alive.front();
  return BrokerId{};
}

}  // namespace minikafka
