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

  [[nodiscard]] bool may_number(ProducerIdAndEpoch producer, Unfinished unfinished) const {
    if (!producer.id.known() || state_ != State::resolved) return false;
    // A batch of a new epoch would make the broker refuse the retries of the old one.
    return producer == identity_ || unfinished.numbered == 0;
  }

  // Retries go one at a time, oldest first: any other would only be refused again.
  [[nodiscard]] bool may_retry(Unfinished unfinished) const {
    return state_ != State::gap && unfinished.in_flight == 0;
  }

  // Returns the first of the numbers for a new batch. A new id or epoch counts from 0.
  [[nodiscard]] Sequence number(ProducerIdAndEpoch producer, std::int32_t records) {
    if (producer != identity_) {
      identity_ = producer;
      next_ = acked_until_ = Sequence(0);
    }
    return std::exchange(next_, advance(next_, records));
  }

  // Whether a later batch has been acknowledged.
  [[nodiscard]] bool is_overtaken(Sequence first) const { return age(acked_until_) < age(first); }

  void on_acked(Sequence first, std::int32_t records) {
    if (!is_overtaken(first)) acked_until_ = advance(first, records);
  }
  void on_given_up() { state_ = std::max(state_, State::unresolved); }
  void on_gap_reported() { state_ = State::gap; }

  // Whether to raise the epoch now, and take back the numbers of the unfinished batches.
  [[nodiscard]] Decision<bool> resolve(Unfinished unfinished) {
    // An answer that is still to come may say that its batch is in the log.
    if (state_ == State::resolved || unfinished.in_flight > 0) return false;
    if (state_ == State::gap) {
      state_ = State::resolved;
      return true;
    }
    // These may be in the log already. Under new numbers they would be written twice.
    if (unfinished.numbered > 0) return false;
    state_ = State::resolved;
    // A later batch was accepted, so the one that was given up had arrived after all.
    if (acked_until_ == next_) return false;
    return true;
  }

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
