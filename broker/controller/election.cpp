// The rule that election.h explains.
#include "broker/controller/election.h"

namespace minikafka {

Decision<BrokerId> elect(const Candidates& candidates) {
  for (const BrokerId replica : candidates.alive) {
    if (contains(candidates.isr, replica)) return replica;
  }
  // The watermark has not moved since these left the ISR, so they lack nothing that is committed.
  for (const BrokerId replica : candidates.alive) {
    if (contains(candidates.elr, replica)) return replica;
  }
  // The choice between availability and the committed records that this replica may lack.
  if (candidates.allow_unclean && !candidates.alive.empty()) return candidates.alive.front();
  return BrokerId{};
}

}  // namespace minikafka
