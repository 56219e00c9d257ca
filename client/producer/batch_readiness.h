// batch_readiness.h: when does a batch leave the accumulator?
//
// Waiting lets more records share a request, and costs each of them latency. Until it leaves, a
// record exists only in the producer's memory, whatever acks says.
//
// Invariant: a batch lingers only while more records could still join it.
// In Kafka:  RecordAccumulator.ready.
// Lesson:    batching.
#pragma once

#include "client/producer/producer_events.h"

namespace minikafka {

struct WaitingBatch {
  Time created;
  bool full = false;
  std::optional<Time> retry_at;  // Set once an attempt has failed.
  bool leader_changed = false;   // Since that attempt.
  bool flushing = false;         // The producer flushes, closes or commits a transaction.
  bool out_of_memory = false;    // A later record waits for room in buffer.memory.
};

struct SendTime {
  Time when;  // The batch's creation means "at once".
  SendReason reason;
};

[[nodiscard]] Decision<SendTime> when_to_send(const WaitingBatch& batch, Duration linger);

// Once one batch is due, the request to its broker takes the next batch of every partition there.
// That cuts linger.ms short, but never a backoff.
[[nodiscard]] bool may_send_early(const SendTime& time);

}  // namespace minikafka
