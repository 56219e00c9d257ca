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

#include "broker/producers/duplicate_check.h"

namespace minikafka {

class ProducerStates {
 public:
  // One producer, as a snapshot holds it. As in Kafka, only its last batch is kept.
  struct Saved {
    ProducerId id;
    ProducerEpoch epoch;
    RememberedBatch last_batch;
    Timestamp last_written = -1;

    static void fields(auto& self, auto& field) {
      field("id", self.id);
      field("epoch", self.epoch);
      field("first_sequence", self.last_batch.first);
      field("last_sequence", self.last_batch.last);
      field("base_offset", self.last_batch.base_offset);
      field("last_written", self.last_written);
    }
  };

  ProducerStates() = default;
  explicit ProducerStates(const std::vector<Saved>& snapshot);
  [[nodiscard]] std::vector<Saved> save() const;

  // Called for every batch that enters the log. The leader has checked it already.
  void observe(Batch batch);
  // Null for a stranger.
  [[nodiscard]] const ProducerState* find(ProducerId id) const;
  void forget_idle_since(Timestamp limit);

 private:
  std::map<ProducerId, ProducerState> producers_;
};

}  // namespace minikafka
