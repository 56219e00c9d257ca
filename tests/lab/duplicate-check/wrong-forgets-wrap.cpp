// It adds 1 to the last number itself, so it refuses the 0 that follows the largest (point 2).
#include "broker/partition/duplicate_check.h"

namespace minikafka {

Decision<SequenceCheck> check_sequence(const ProducerState& producer, Batch batch) {
  using enum SequenceCheck::Kind;
  if (batch.producer_epoch() < producer.epoch) {
    return SequenceCheck{.kind = refuse, .error = ErrorCode::invalid_producer_epoch};
  }
  if (batch.producer_epoch() == producer.epoch) {
    for (const RememberedBatch& old : producer.recent) {
      if (old.first == batch.first_sequence() && old.last == batch.last_sequence()) {
        return SequenceCheck{.kind = duplicate, .original_offset = old.base_offset};
      }
    }
  }
  std::int64_t expected = 0;
  if (batch.producer_epoch() == producer.epoch && !producer.recent.empty()) {
    expected = std::int64_t{producer.recent.back().last.value} + 1;
  }
  if (batch.first_sequence().value == expected) {
    return SequenceCheck{append};
  }
  return SequenceCheck{.kind = refuse, .error = ErrorCode::out_of_order_sequence_number};
}

}  // namespace minikafka
