// It ranks the live replicas, and keeps the first of the best rank.
#include "broker/controller/election.h"

namespace minikafka {

Decision<BrokerId> elect(const Candidates& candidates) {
  BrokerId best;
  int best_rank = 0;
  for (BrokerId broker : candidates.alive) {
    int rank = candidates.allow_unclean ? 1 : 0;
    if (contains(candidates.elr, broker)) rank = 2;
    if (contains(candidates.isr, broker)) rank = 3;
    if (rank > best_rank) {
      best = broker;
      best_rank = rank;
    }
  }
  return best;
}

}  // namespace minikafka
