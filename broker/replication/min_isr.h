// min_isr.h: when is an acks=all write refused, and when is it answered?
//
// acks=all waits for the whole ISR, however large or small that is. min.insync.replicas is not a
// number of copies to wait for: it is a floor under the size of the ISR, so that "all" cannot
// quietly come to mean the leader alone.
//
// Invariant: a write acknowledged under acks=all is below the high watermark.
// In Kafka:  Partition.appendRecordsToLeader, Partition.checkEnoughReplicasReachOffset.
// Lessons:   who-is-all, lonely-leader, too-few-replicas, failed-but-stored.
#pragma once

#include "common/events/event.h"
#include "common/protocol/produce.h"

namespace minikafka {

// A floor above the number of replicas could never be reached, so Kafka lowers it.
[[nodiscard]] inline std::size_t effective_min_isr(std::int64_t min_insync_replicas,
                                                   const BrokerIds& replicas) {
  return std::min(static_cast<std::size_t>(min_insync_replicas), replicas.size());
}

// This refusal is the clean kind: nothing has been written. Other acks levels are never refused.
[[nodiscard]] inline Decision<ErrorCode> check_before_append(Acks acks, std::size_t isr_size,
                                                             std::size_t min_isr) {
  if (acks == Acks::all && isr_size < min_isr) return ErrorCode::not_enough_replicas;
  return ErrorCode::none;
}

// Nothing means "keep waiting". An error here does not mean "not written": the batch is in the log.
[[nodiscard]] inline Decision<std::optional<ErrorCode>> check_after_append(
    Offset batch_end, Offset high_watermark, std::size_t maximal_isr_size, std::size_t min_isr) {
  using Answer = std::optional<ErrorCode>;
  if (high_watermark < batch_end) return Answer();
  if (maximal_isr_size < min_isr) return Answer(ErrorCode::not_enough_replicas_after_append);
  return Answer(ErrorCode::none);
}

}  // namespace minikafka
