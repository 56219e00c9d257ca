// It never holds an unclean election, even where that is allowed (point 3).
#include "broker/controller/election.h"

namespace minikafka {

Decision<BrokerId> elect(const Candidates& candidates) {
  for (BrokerId broker : candidates.alive) {
    if (contains(candidates.isr, broker) || contains(candidates.elr, broker)) return broker;
  }
  return BrokerId{};
}

}  // namespace minikafka
