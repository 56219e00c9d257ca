// It tests for the next batch first, and searches from the newest batch only after that.
#include "broker/partition/duplicate_check.h"

namespace minikafka {

Decision<SequenceCheck> check_sequence(const ProducerState& producer, Batch batch) {
  using enum SequenceCheck::Kind;
  const auto age = batch.producer_epoch() <=> producer.epoch;
  const Sequence first = batch.first_sequence();
  if (age > 0 && first == Sequence(0)) return SequenceCheck{append};
  if (age == 0) {
    if (first == producer.next_sequence(producer.epoch)) return SequenceCheck{append};
    const auto found = std::find_if(producer.recent.rbegin(), producer.recent.rend(), [&](auto b) {
      return b.first == first && b.last == batch.last_sequence();
    });
    if (found != producer.recent.rend()) return SequenceCheck{duplicate, found->base_offset};
  }
  const ErrorCode error =
      age < 0 ? ErrorCode::invalid_producer_epoch : ErrorCode::out_of_order_sequence_number;
  return SequenceCheck{.kind = refuse, .error = error};
}

}  // namespace minikafka
