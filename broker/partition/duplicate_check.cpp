// The rule that duplicate_check.h explains.
#include "broker/partition/duplicate_check.h"

namespace minikafka {

Decision<SequenceCheck> check_sequence(const ProducerState* producer, Batch batch) {
  using enum SequenceCheck::Kind;

  // Retention may have deleted all that this producer wrote, so a new one may start anywhere.
  // The price is that nothing keeps a producer's very first batches in order.
  if (producer == nullptr) return SequenceCheck{append};

  if (batch.producer_epoch() < producer->epoch) {
    return SequenceCheck{.kind = refuse, .error = ErrorCode::invalid_producer_epoch};
  }

  Sequence expected{0};  // Each epoch counts from zero.
  if (batch.producer_epoch() == producer->epoch && !producer->recent.empty()) {
    // Look for a retry first, because a retry also looks out of order.
    for (const RememberedBatch& seen : producer->recent) {
      if (seen.first == batch.first_sequence() && seen.last == batch.last_sequence()) {
        return SequenceCheck{.kind = duplicate, .original_offset = seen.base_offset};
      }
    }
    expected = advance(producer->recent.back().last, 1);
  }

  // Accepting a gap would let this batch overtake one that is still missing.
  if (batch.first_sequence() != expected) {
    return SequenceCheck{
        .kind = refuse, .error = ErrorCode::out_of_order_sequence_number, .expected = expected};
  }
  return SequenceCheck{append};
}

}  // namespace minikafka
