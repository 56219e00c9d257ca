// Decide how far a read_committed consumer may read.
//
// A transaction's records are appended like any others. Later a marker follows, which says commit or
// abort. Several producers may have transactions in one log. A read_committed consumer gets all
// below the offset that this function returns, and drops the records of transactions that it is
// told were aborted.
//
// What must hold:
//   1. The result is never above the high watermark. Only what is below that is committed.
//   2. Each transaction with a record below the result has ended: it has a marker, and that marker
//      is committed.
//   3. The result is as high as it can be.
//
// Offsets compare with < and ==, and known() is false for one that is none. The parameters are
// described in the header below.
// Mark it: ./run.sh lab last-stable-offset answer.cpp
// Stuck?   ./run.sh lab last-stable-offset --hint 1
#include "broker/log/last_stable_offset.h"

namespace minikafka {

Decision<Offset> last_stable_offset(std::span<const TransactionRange> transactions,
                                    Offset high_watermark) {
  // The consumer drops what was aborted, so it may have all that is committed.
  return high_watermark;
}

}  // namespace minikafka
// replaces: broker/log/last_stable_offset.cpp
// must pass: run first-record
// must pass: explore --claim atomic --runs 100
// must pass: run {here}/checks/two-open.scenario
// must pass: run {here}/checks/marker-not-committed.scenario
// must pass: run {here}/checks/older-is-open.scenario
// must pass: run open-transaction
// must pass: explore {here}/checks/three-writers.scenario --claim atomic --runs 500
// must pass: explore --claim atomic --seed 2 --runs 400
// hint: A consumer cannot give a record back. What does it know of a record whose transaction has no marker yet?
// hint: Start from the high watermark. Go down to the first record of each transaction that has not ended.
// hint: A marker at or above the high watermark has ended nothing yet. A marker that is none is -1, which is below everything, so ask known() first.
