// producer_states.h: what a partition remembers of its producers.
//
// All of it is learned from the batches in the log, which carry their producer's id, epoch and
// sequence. Followers learn it the same way, so a new leader recognises a retry of a batch that the
// old one took; and a truncated batch is forgotten, so its retry is written again.
//
// In Kafka: ProducerStateManager.
// Lesson:   dedupe-after-failover.
#pragma once

#include <map>

#include "broker/log/last_stable_offset.h"

namespace minikafka {

// This is why an idempotent producer may have only five requests in flight.
constexpr std::size_t remembered_batches = 5;

struct RememberedBatch {
  Sequence first;
  Sequence last;
  Offset base_offset;
};

// What one partition knows of one producer id.
struct ProducerState {
  ProducerEpoch epoch;
  std::vector<RememberedBatch> recent;  // Oldest first.
  Timestamp last_written = -1;
  LeaderEpoch coordinator_epoch;  // Of its last marker.
};

// The leader has asked the coordinator about a transaction's first batch. See verifier.h.
struct Verification {
  ProducerEpoch epoch;
  Sequence lowest_sequence;
  Offset asked_at;  // The log's end then. It tells this verification from a later one.
  Timestamp since = -1;
  bool under_v2 = false;
};

class ProducerStates {
 public:
  // One producer, as a snapshot holds it. As in Kafka, only its last batch is kept.
  struct Saved {
    ProducerId id;
    ProducerEpoch epoch;
    RememberedBatch last_batch;
    Timestamp last_written = -1;
    LeaderEpoch coordinator_epoch;

    static void fields(auto& self, auto& field) {
      field("id", self.id);
      field("epoch", self.epoch);
      field("first_sequence", self.last_batch.first);
      field("last_sequence", self.last_batch.last);
      field("base_offset", self.last_batch.base_offset);
      field("last_written", self.last_written);
      field("coordinator_epoch", self.coordinator_epoch);
    }
  };

  ProducerStates() = default;
  explicit ProducerStates(const std::vector<Saved>& snapshot);
  [[nodiscard]] std::vector<Saved> save() const;

  // Called for every batch that enters the log. The leader has checked it already.
  void observe(Batch batch);
  // Null if the producer is not known.
  [[nodiscard]] const ProducerState* find(ProducerId id) const;
  [[nodiscard]] const std::map<ProducerId, ProducerState>& all() const { return producers_; }
  // It spares those with an open transaction, and returns those that it has forgotten.
  std::vector<ProducerId> forget_idle_since(Timestamp limit, const LogTransactions& transactions);

  // A verification stands until the producer's next batch or marker. Returns its `asked_at`.
  Offset start_verifying(ProducerId id, const Verification& fresh);
  [[nodiscard]] const Verification* verification(ProducerId id) const;

 private:
  std::map<ProducerId, ProducerState> producers_;
  std::map<ProducerId, Verification> verifications_;
};

inline ProducerStates::ProducerStates(const std::vector<Saved>& snapshot) {
  for (const Saved& saved : snapshot) {
    producers_[saved.id] = {saved.epoch, {}, saved.last_written, saved.coordinator_epoch};
    if (saved.last_batch.base_offset.known()) producers_[saved.id].recent = {saved.last_batch};
  }
}

inline std::vector<ProducerStates::Saved> ProducerStates::save() const {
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

inline void ProducerStates::observe(Batch batch) {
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

inline const ProducerState* ProducerStates::find(ProducerId id) const {
  const auto found = producers_.find(id);
  return found == producers_.end() ? nullptr : &found->second;
}

inline std::vector<ProducerId> ProducerStates::forget_idle_since(
    Timestamp limit, const LogTransactions& transactions) {
  std::vector<ProducerId> idle;
  for (const auto& [id, state] : producers_) {
    if (state.last_written <= limit && !transactions.open_since(id).known()) idle.push_back(id);
  }
  for (const ProducerId id : idle) producers_.erase(id);
  std::erase_if(verifications_, [limit](const auto& entry) { return entry.second.since <= limit; });
  return idle;
}

inline Offset ProducerStates::start_verifying(ProducerId id, const Verification& fresh) {
  Verification& existing = verifications_.try_emplace(id, fresh).first->second;
  const bool earlier =
      fresh.epoch == existing.epoch && fresh.lowest_sequence < existing.lowest_sequence;
  if (earlier || fresh.epoch > existing.epoch) {
    existing.epoch = fresh.epoch;
    existing.lowest_sequence = fresh.lowest_sequence;
  }
  return existing.asked_at;
}

inline const Verification* ProducerStates::verification(ProducerId id) const {
  const auto found = verifications_.find(id);
  return found == verifications_.end() ? nullptr : &found->second;
}

}  // namespace minikafka
