// Decide what a follower must throw away when the leader has changed.
//
// Each record carries the epoch of the leader that wrote it. The same offset in the same epoch is
// the same record, in any log. An EpochEnd has two members: an `epoch`, and the `end_offset` at which
// that epoch ends in one log. A log that lacks the epoch that was asked for gives its latest
// earlier one.
//
// With each fetch, a follower names the epoch of its last record, and the end of its log. The leader
// looks up that epoch in its own log, which gives `leaders`, and calls the first function. If that
// returns true, the follower gets `leaders` and no records. It looks up leaders.epoch in its own log,
// which gives `followers`, and calls the second function. It deletes all from that offset on, and
// fetches again.
//
// What must hold:
//   1. A follower gets records only if all that it has is in the leader's log too, at the same offsets.
//   2. It deletes no record that the leader has at the same offset.
//   3. After a few such rounds, it gets records again.
//
// Epochs and offsets compare with < and ==.
// Mark it: ./run.sh lab truncation answer.cpp
// Stuck?   ./run.sh lab truncation --hint 1
#include "broker/partition/truncation.h"

namespace minikafka {

bool has_diverged(LeaderEpoch follower_epoch, Offset follower_end, EpochEnd leaders) {
  // A log only grows, so a follower simply goes on from where it ends.
  return false;
}

Decision<Offset> truncation_point(EpochEnd leaders, EpochEnd followers) {
  return followers.end_offset;
}

}  // namespace minikafka
// replaces: broker/partition/truncation.cpp
// must pass: run first-record
// must pass: run {here}/checks/different-logs.scenario
// must pass: explore --claim no-loss --faults crash,cut --runs 2000
// must pass: run diverging-logs
// must pass: explore --claim no-loss --runs 500
// hint: The old leader has A and B from epoch 0. In the new leader's log, epoch 0 ends after A. What does that say of B?
// hint: The logs also differ if the leader has never seen the follower's last epoch, wherever they end. It then answers with an earlier epoch.
// hint: That earlier epoch may end sooner in the follower's log than in the leader's. The logs agree only up to the smaller of the two ends.
