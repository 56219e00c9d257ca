// min_isr.h: when is an acks=all write refused, and when is it answered?
//
// acks=all waits for the whole ISR, however large or small that is. min.insync.replicas is not a
// number of copies to wait for: it is the smallest ISR that is accepted, so that "all" cannot
// come to mean the leader alone.
//
// Invariant: a write acknowledged under acks=all is below the high watermark.
// In Kafka:  Partition.appendRecordsToLeader, Partition.checkEnoughReplicasReachOffset.
// Lessons:   who-is-all, lonely-leader, too-few-replicas, failed-but-stored.
#pragma once

#include "common/events/event.h"
#include "common/protocol/produce.h"

namespace minikafka {

// After this refusal, nothing has been written. Other acks levels are never refused.
[[nodiscard]] Decision<ErrorCode> check_before_append(Acks acks, std::size_t isr_size,
                                                      std::size_t min_isr);

// Nothing means "keep waiting". An error here does not mean "not written": the batch is in the log.
[[nodiscard]] Decision<std::optional<ErrorCode>> check_after_append(Offset batch_end,
                                                                    Offset high_watermark,
                                                                    std::size_t maximal_isr_size,
                                                                    std::size_t min_isr);

}  // namespace minikafka
