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

#include "broker/log/log_transactions.h"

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
  std::vector<RememberedBatch> recent;  // Its last batches of that epoch, oldest first.
  Timestamp last_written = -1;
  LeaderEpoch coordinator_epoch;  // Of its last marker.

  // The one that follows its last batch. Each epoch counts from zero.
  [[nodiscard]] Sequence next_sequence(ProducerEpoch of) const {
    return of == epoch && !recent.empty() ? advance(recent.back().last, 1) : Sequence(0);
  }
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

}  // namespace minikafka
