// It knows a retry of the last batch only, and refuses those of the other four (point 1).
#include "broker/partition/duplicate_check.h"

namespace minikafka {

Decision<SequenceCheck> check_sequence(const ProducerState& producer, Batch batch) {
  using enum SequenceCheck::Kind;
  if (batch.producer_epoch() < producer.epoch) {
    return SequenceCheck{.kind = refuse, .error = ErrorCode::invalid_producer_epoch};
  }
  if (batch.producer_epoch() == producer.epoch && !producer.recent.empty()) {
    const RememberedBatch& old = producer.recent.back();
    if (old.first == batch.first_sequence() && old.last == batch.last_sequence()) {
      return SequenceCheck{.kind = duplicate, .original_offset = old.base_offset};
    }
  }
  if (batch.first_sequence() == producer.next_sequence(batch.producer_epoch())) {
    return SequenceCheck{append};
  }
  return SequenceCheck{.kind = refuse, .error = ErrorCode::out_of_order_sequence_number};
}

}  // namespace minikafka
