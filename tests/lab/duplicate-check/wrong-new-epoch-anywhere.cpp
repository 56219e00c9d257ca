// It lets a newer epoch begin at any number (point 2).
#include "broker/partition/duplicate_check.h"

namespace minikafka {

Decision<SequenceCheck> check_sequence(const ProducerState& producer, Batch batch) {
  using enum SequenceCheck::Kind;
  if (batch.producer_epoch() < producer.epoch) {
    return SequenceCheck{.kind = refuse, .error = ErrorCode::invalid_producer_epoch};
  }
  if (batch.producer_epoch() > producer.epoch) return SequenceCheck{append};
  for (const RememberedBatch& old : producer.recent) {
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
