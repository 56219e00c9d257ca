// Decide how much of a partition is committed.
//
// A leader calls this function whenever something has changed. All records below the offset that
// it returns are committed: consumers may read them, and a producer with acks=all is told that they
// are safe. A "log end" is the offset of a log's next record, so a log that ends at 3 has 0, 1 and 2.
//
// What must hold:
//   1. The leader and each follower that is `in_sync` have every committed record.
//   2. What is committed stays committed: the result is never below `current`.
//   3. While the ISR has fewer than `min_isr` members, nothing more is committed.
//   4. All else is committed as soon as it can be.
//
// Offsets compare with < and ==. The parameters are described in the header below.
// Mark it: ./run.sh lab high-watermark answer.cpp
// Stuck?   ./run.sh lab high-watermark --hint 1
#include "broker/partition/high_watermark.h"

namespace minikafka {

Decision<Offset> next_high_watermark(Offset current, Offset leader_end,
                                     std::span<const FollowerPosition> followers,
                                     std::size_t isr_size, std::size_t min_isr) {
  // The leader has written it, so it is committed.
  return leader_end;
}

}  // namespace minikafka
// replaces: broker/partition/high_watermark.cpp
// must pass: run first-record
// must pass: explore --claim no-loss --only-claims --runs 200
// must pass: run {here}/checks/dead-follower.scenario
// must pass: explore --claim no-loss --set min.insync.replicas=2 --runs 600
// must pass: run {here}/checks/small-isr.scenario
// must pass: run why-a-log
// must pass: run who-is-all
// must pass: run leader-crash
// must pass: explore --claim no-loss,no-duplicates,in-order --seed 2 --runs 1500
// hint: Any follower that is in sync may be the next leader. Which records is it sure to have?
// hint: Take the smallest log end of the leader and of the followers that are in sync. Leave the other followers out, or a dead one would stop the partition.
// hint: A new leader has not heard from its followers yet, so their log ends are -1. Use std::max with `current`.
// hint: A replica that leaves an ISR which is then too small may still be elected. That is safe only if nothing is committed without it, so return `current` while isr_size < min_isr.
