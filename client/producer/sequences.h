// sequences.h: how an idempotent producer numbers its batches for one partition.
//
// A batch gets its sequence number when it is first sent and keeps it on every retry: that is how
// the broker knows a retry. The broker also refuses a gap. So when a numbered batch is given up,
// all after it may be refused, and the producer starts again from 0 under a higher epoch.
//
// Invariant: a batch is numbered anew only after a broker has refused one as out of order.
// In Kafka:  TransactionManager and TxnPartitionEntry (KIP-360).
// Lessons:   lost-ack, reordering, idempotence-limits.
#pragma once

#include "common/events/event.h"
#include "common/records/batch.h"

namespace minikafka {

class Sequences {
 public:
  // The partition's batches that have a number and no outcome yet.
  struct Unfinished {
    std::size_t numbered = 0;
    std::size_t in_flight = 0;
  };

  [[nodiscard]] bool may_number(ProducerIdAndEpoch producer, Unfinished unfinished) const;

  // Retries go one at a time, oldest first: any other would only be refused again.
  [[nodiscard]] bool may_retry(Unfinished unfinished) const;

  // Returns the first of the numbers for a new batch. A new id or epoch counts from 0.
  [[nodiscard]] Sequence number(ProducerIdAndEpoch producer, std::int32_t records);

  // Whether a later batch has been acknowledged.
  [[nodiscard]] bool is_overtaken(Sequence first) const { return age(acked_until_) < age(first); }

  void on_acked(Sequence first, std::int32_t records);
  void on_given_up() { state_ = std::max(state_, State::unresolved); }
  void on_gap_reported() { state_ = State::gap; }

  // Whether to raise the epoch now, and take back the numbers of the unfinished batches.
  [[nodiscard]] Decision<bool> resolve(Unfinished unfinished);

 private:
  enum class State : std::uint8_t {
    resolved,
    unresolved,  // A batch was given up. The broker may have it, or may be waiting for it.
    gap,         // The broker has said that it waits for a batch that will never come.
  };

  // Sequences wrap, so they are compared by how many records have been numbered since.
  [[nodiscard]] std::int32_t age(Sequence sequence) const {
    return (next_.value - sequence.value) & INT32_MAX;
  }

  State state_ = State::resolved;
  ProducerIdAndEpoch identity_;
  Sequence next_{0};
  Sequence acked_until_{0};
};

}  // namespace minikafka
