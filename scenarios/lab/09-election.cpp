// Choose a partition's next leader.
//
// The controller calls this function when a partition has no working leader, and again whenever a
// broker comes back. The other replicas will cut their logs to match the one that it returns.
// BrokerId{} leaves the partition without a leader for now.
//
// What must hold:
//   1. The leader is alive.
//   2. If a live replica is sure to have every committed record, the leader is such a one. The
//      members of the ISR are sure to. So are those of the ELR, which is given only if the ISR is empty.
//   3. If none is, any live replica leads, but only if unclean elections are allowed.
//   4. Of several that would do, take the first in `alive`, as Kafka does. The lessons rely on that.
//
// BrokerIds is a std::vector, and contains(list, item) searches one. The parameter is described in
// the header below.
// Mark it: ./run.sh lab election answer.cpp
// Stuck?   ./run.sh lab election --hint 1
#include "broker/controller/election.h"

namespace minikafka {

Decision<BrokerId> elect(const Candidates& candidates) {
  // Every replica has a copy of the log, so any that is alive will do.
  if (!candidates.alive.empty()) return candidates.alive.front();
  return BrokerId{};
}

}  // namespace minikafka
// replaces: broker/controller/election.cpp
// must pass: run first-record
// must pass: explore --claim no-loss --runs 300
// must pass: run {here}/checks/first-in-order.scenario
// must pass: run {here}/checks/clean-first.scenario
// must pass: run {here}/checks/eligible.scenario
// must pass: run {here}/checks/eligible.scenario --variant unclean
// must pass: run {here}/checks/last-resort.scenario
// must pass: run {here}/checks/last-resort.scenario --variant unclean
// must pass: run leader-crash
// must pass: explore --claim no-loss --set min.insync.replicas=2 --runs 1500
// hint: A replica that has been away is alive again long before it has caught up. What does the controller know about which replicas have?
// hint: Go through `alive`, and return the first that is also in `isr`. Do not go through `isr`: it has another order, and may name a dead broker.
// hint: If that finds nobody, do the same with `elr`. Only then look at `allow_unclean`.
