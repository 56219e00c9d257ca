// The rule that duplicate_check.h explains.
#include "broker/partition/duplicate_check.h"

namespace minikafka {

Decision<SequenceCheck> check_sequence(const ProducerState& producer, Batch batch) {
  using enum SequenceCheck::Kind;
  // The producer has given this batch up, or has numbered it again.
  if (batch.producer_epoch() < producer.epoch) {
    return SequenceCheck{.kind = refuse, .error = ErrorCode::invalid_producer_epoch};
  }

  // Look for a retry first, because a retry also looks out of order.
  for (const RememberedBatch& seen : producer.recent) {
    const bool same = seen.first == batch.first_sequence() && seen.last == batch.last_sequence();
    if (same && batch.producer_epoch() == producer.epoch) {
      return SequenceCheck{.kind = duplicate, .original_offset = seen.base_offset};
    }
  }

  // Accepting a gap would let this batch overtake one that is still missing.
  if (batch.first_sequence() != producer.next_sequence(batch.producer_epoch())) {
    return SequenceCheck{.kind = refuse, .error = ErrorCode::out_of_order_sequence_number};
  }
  return SequenceCheck{append};
}

}  // namespace minikafka
