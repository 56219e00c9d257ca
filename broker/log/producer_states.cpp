#include "broker/log/producer_states.h"

namespace minikafka {

ProducerStates::ProducerStates(const std::vector<Saved>& snapshot) {
  for (const Saved& saved : snapshot) {
    producers_[saved.id] = {saved.epoch, {}, saved.last_written, saved.coordinator_epoch};
    if (saved.last_batch.base_offset.known()) producers_[saved.id].recent = {saved.last_batch};
  }
}

std::vector<ProducerStates::Saved> ProducerStates::save() const {
  std::vector<Saved> snapshot;
  snapshot.reserve(producers_.size());
  for (const auto& [id, producer] : producers_) {
    const RememberedBatch last =
        producer.recent.empty() ? RememberedBatch{} : producer.recent.back();
    snapshot.push_back(
        {id, producer.epoch, last, producer.last_written, producer.coordinator_epoch});
  }
  return snapshot;
}

void ProducerStates::observe(Batch batch) {
  if (!batch.producer_id().known()) return;
  ProducerState& producer = producers_[batch.producer_id()];
  if (producer.epoch != batch.producer_epoch()) producer.recent.clear();
  producer.epoch = batch.producer_epoch();
  producer.last_written = batch.max_timestamp();
  // Under v2 a marker has the epoch of the next transaction, whose first batch may be waiting here.
  const Verification* waiting = verification(batch.producer_id());
  const bool is_for_next = waiting != nullptr && waiting->under_v2 && batch.is_control() &&
                           waiting->epoch == batch.producer_epoch();
  if (!is_for_next) verifications_.erase(batch.producer_id());
  if (batch.is_control()) {
    // A marker takes no sequence. Under v1, the next transaction goes on counting from here.
    if (const auto marker = read_marker(batch)) {
      producer.coordinator_epoch = marker->coordinator_epoch;
    }
    return;
  }
  if (producer.recent.size() == remembered_batches) producer.recent.erase(producer.recent.begin());
  producer.recent.push_back({batch.first_sequence(), batch.last_sequence(), batch.base_offset()});
}

const ProducerState* ProducerStates::find(ProducerId id) const {
  const auto found = producers_.find(id);
  return found == producers_.end() ? nullptr : &found->second;
}

std::vector<ProducerId> ProducerStates::forget_idle_since(Timestamp limit,
                                                          const LogTransactions& transactions) {
  std::vector<ProducerId> idle;
  for (const auto& [id, state] : producers_) {
    if (state.last_written <= limit && !transactions.open_since(id).known()) idle.push_back(id);
  }
  for (const ProducerId id : idle) producers_.erase(id);
  std::erase_if(verifications_, [limit](const auto& entry) { return entry.second.since <= limit; });
  return idle;
}

Offset ProducerStates::start_verifying(ProducerId id, const Verification& fresh) {
  Verification& existing = verifications_.try_emplace(id, fresh).first->second;
  const bool earlier =
      fresh.epoch == existing.epoch && fresh.lowest_sequence < existing.lowest_sequence;
  if (earlier || fresh.epoch > existing.epoch) {
    existing.epoch = fresh.epoch;
    existing.lowest_sequence = fresh.lowest_sequence;
  }
  return existing.asked_at;
}

const Verification* ProducerStates::verification(ProducerId id) const {
  const auto found = verifications_.find(id);
  return found == verifications_.end() ? nullptr : &found->second;
}

}  // namespace minikafka
