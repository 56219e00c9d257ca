// The rule that sequences.h explains.
#include "client/producer/sequences.h"

namespace minikafka {

bool Sequences::may_number(ProducerIdAndEpoch producer, Unfinished unfinished) const {
  if (!producer.id.known() || state_ != State::resolved) return false;
  // A batch of a new epoch would make the broker refuse the retries of the old one.
  return producer == identity_ || unfinished.numbered == 0;
}

bool Sequences::may_retry(Unfinished unfinished) const {
  return state_ != State::gap && unfinished.in_flight == 0;
}

Sequence Sequences::number(ProducerIdAndEpoch producer, std::int32_t records) {
  if (producer != identity_) {
    identity_ = producer;
    next_ = acked_until_ = Sequence(0);
  }
  return std::exchange(next_, advance(next_, records));
}

void Sequences::on_acked(Sequence first, std::int32_t records) {
  if (!is_overtaken(first)) acked_until_ = advance(first, records);
}

Decision<bool> Sequences::resolve(Unfinished unfinished) {
  // An answer that is still to come may say that its batch is in the log.
  if (state_ == State::resolved || unfinished.in_flight > 0) return false;
  if (state_ == State::gap) {
    state_ = State::resolved;
    return true;
  }
  // These may be in the log already. Under new numbers they would be written twice.
  if (unfinished.numbered > 0) return false;
  state_ = State::resolved;
  // A later batch was accepted, so the one that was given up had arrived after all.
  if (acked_until_ == next_) return false;
  return true;
}

}  // namespace minikafka
