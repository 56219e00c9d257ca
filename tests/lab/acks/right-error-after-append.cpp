// It reports an ISR that is too small by the time that the batch is committed, as Kafka does.
#include "broker/partition/min_isr.h"

namespace minikafka {

Decision<ErrorCode> check_before_append(Acks acks, std::size_t isr_size, std::size_t min_isr) {
  switch (acks) {
    case Acks::none:
    case Acks::leader: return ErrorCode::none;
    default: return isr_size >= min_isr ? ErrorCode::none : ErrorCode::not_enough_replicas;
  }
}

Decision<std::optional<ErrorCode>> check_after_append(Offset batch_end, Offset high_watermark,
                                                      std::size_t maximal_isr_size,
                                                      std::size_t min_isr) {
  using Answer = std::optional<ErrorCode>;
  const std::int64_t uncommitted = batch_end - high_watermark;
  if (uncommitted > 0) return Answer();
  const bool enough = maximal_isr_size >= min_isr;
  return Answer(enough ? ErrorCode::none : ErrorCode::not_enough_replicas_after_append);
}

}  // namespace minikafka
