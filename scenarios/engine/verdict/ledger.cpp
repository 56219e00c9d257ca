#include "scenarios/engine/verdict/ledger.h"

namespace minikafka {

OnDelivery Ledger::note_send(const std::string& producer, const std::string& topic,
                             const std::string& label,
                             const std::shared_ptr<SentTransaction>& transaction) {
  std::vector<std::size_t>& places = places_[label];
  auto place =
      std::ranges::find(places, topic, [&](std::size_t i) -> auto& { return records_[i].topic; });
  if (place == places.end()) {
    place = places.insert(place, records_.size());
    records_.push_back({topic, label});
  }
  std::vector<SendOutcome>& sends = records_[*place].sends;
  if (transaction) transaction->sends.emplace_back(*place, sends.size());
  sends.push_back({.producer = producer, .transaction = transaction, .life = lives[producer]});

  return [this, record = *place, send = sends.size() - 1](const Delivery& delivery) {
    SendOutcome& outcome = records_[record].sends[send];
    outcome.told = delivery.error == ErrorCode::none ? Told::acked : Told::failed;
    outcome.partition = delivery.partition;
    outcome.offset = Offset(delivery.offset);
    outcome.error = delivery.error;
    if (outcome.told == Told::failed) last_error[outcome.producer] = delivery.error;
  };
}

const std::vector<std::size_t>& Ledger::find(const std::string& label) const {
  static const std::vector<std::size_t> nowhere;
  const auto found = places_.find(label);
  return found == places_.end() ? nowhere : found->second;
}

}  // namespace minikafka
