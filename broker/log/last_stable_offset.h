// last_stable_offset.h: how much of a partition may a read_committed consumer read?
//
// Records are delivered in order, and nobody knows yet whether an open transaction's will count. So
// such a consumer stops at the first record of the oldest one, and everything behind it waits too,
// whoever wrote it.
//
//   offset     0     1     2     3        4     5
//   log        a1    b1    x     abort a  b2    y       a and b are transactions
//                    ^ last stable offset                ^ high watermark 6
//
// Invariant: every transaction that starts below it has a marker below the high watermark.
// In Kafka:  ProducerStateManager.firstUnstableOffset.
// Lessons:   atomic-write, open-transaction.
#pragma once

#include <span>

#include "common/events/event.h"

namespace minikafka {

// Where one transaction lies in a log.
struct TransactionRange {
  Offset first;   // Its first record.
  Offset marker;  // The record that says commit or abort. None, which is -1, while it is open.
};

// `transactions` are in no order. Some that have ended may be among them.
[[nodiscard]] Decision<Offset> last_stable_offset(std::span<const TransactionRange> transactions,
                                                  Offset high_watermark);

}  // namespace minikafka
