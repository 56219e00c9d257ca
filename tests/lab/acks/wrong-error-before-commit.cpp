// It reports a small ISR before the batch is committed, when it should keep waiting (point 1).
#include "broker/partition/min_isr.h"

namespace minikafka {

Decision<ErrorCode> check_before_append(Acks acks, std::size_t isr_size, std::size_t min_isr) {
  if (acks == Acks::all && isr_size < min_isr) return ErrorCode::not_enough_replicas;
  return ErrorCode::none;
}

Decision<std::optional<ErrorCode>> check_after_append(Offset batch_end, Offset high_watermark,
                                                      std::size_t maximal_isr_size,
                                                      std::size_t min_isr) {
  using Answer = std::optional<ErrorCode>;
  if (maximal_isr_size < min_isr) return Answer(ErrorCode::not_enough_replicas_after_append);
  if (high_watermark >= batch_end) return Answer(ErrorCode::none);
  return Answer();
}

}  // namespace minikafka
