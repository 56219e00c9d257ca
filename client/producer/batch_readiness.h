// batch_readiness.h: when does a batch leave the accumulator?
//
// Waiting lets more records share a request, and costs each of them latency. Until it leaves, a
// record exists only in the producer's memory, whatever acks says.
//
// Invariant: a batch lingers only while more records could still join it.
// In Kafka:  RecordAccumulator.ready.
// Lesson:    batching.
#pragma once

#include "common/events/client_events.h"

namespace minikafka {

struct WaitingBatch {
  Time created;
  bool full = false;
  std::optional<Time> retry_at;  // Set once an attempt has failed.
  bool leader_changed = false;   // Since that attempt.
};

struct Urgency {
  bool flushing = false;  // Also closing, or ending a transaction.
  bool out_of_memory = false;
};

struct Departure {
  Time when;
  SendReason reason;
};

[[nodiscard]] inline Decision<Departure> departure_of(const WaitingBatch& batch, Urgency urgency,
                                                      Duration linger) {
  if (batch.retry_at) {
    // The backoff spares a broker in trouble. A new leader needs no sparing.
    if (batch.leader_changed) return Departure{batch.created, SendReason::retry};
    return Departure{*batch.retry_at, SendReason::retry};
  }
  if (batch.full) return Departure{batch.created, SendReason::full};
  if (urgency.flushing) return Departure{batch.created, SendReason::flushed};
  if (urgency.out_of_memory) return Departure{batch.created, SendReason::out_of_memory};
  return Departure{batch.created + linger, SendReason::lingered};
}

// Once one batch is due, the request to its broker takes the next batch of every partition there.
[[nodiscard]] inline bool may_ride_along(const Departure& departure) {
  return departure.reason != SendReason::retry;
}

}  // namespace minikafka
