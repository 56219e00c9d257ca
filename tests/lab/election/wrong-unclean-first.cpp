// It takes the first live replica whenever unclean elections are allowed (point 2).
#include "broker/controller/election.h"

namespace minikafka {

Decision<BrokerId> elect(const Candidates& candidates) {
  if (candidates.allow_unclean && !candidates.alive.empty()) return candidates.alive.front();
  for (BrokerId broker : candidates.alive) {
    if (contains(candidates.isr, broker) || contains(candidates.elr, broker)) return broker;
  }
  return BrokerId{};
}

}  // namespace minikafka
