#include "broker/producers/producer_states.h"

namespace minikafka {

ProducerStates::ProducerStates(const std::vector<Saved>& snapshot) {
  for (const Saved& saved : snapshot) {
    producers_[saved.id] = {saved.epoch, {saved.last_batch}, saved.last_written};
  }
}

std::vector<ProducerStates::Saved> ProducerStates::save() const {
  std::vector<Saved> snapshot;
  snapshot.reserve(producers_.size());
  for (const auto& [id, producer] : producers_) {
    snapshot.push_back({id, producer.epoch, producer.recent.back(), producer.last_written});
  }
  return snapshot;
}

void ProducerStates::observe(Batch batch) {
  if (!batch.producer_id().known()) return;
  ProducerState& producer = producers_[batch.producer_id()];
  if (producer.epoch != batch.producer_epoch()) producer.recent.clear();
  if (producer.recent.size() == remembered_batches) producer.recent.erase(producer.recent.begin());
  producer.epoch = batch.producer_epoch();
  producer.recent.push_back({batch.first_sequence(), batch.last_sequence(), batch.base_offset()});
  producer.last_written = batch.max_timestamp();
}

const ProducerState* ProducerStates::find(ProducerId id) const {
  const auto found = producers_.find(id);
  return found == producers_.end() ? nullptr : &found->second;
}

void ProducerStates::forget_idle_since(Timestamp limit) {
  std::erase_if(producers_,
                [limit](const auto& entry) { return entry.second.last_written <= limit; });
}

}  // namespace minikafka
