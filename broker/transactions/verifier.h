// verifier.h: will this transaction ever end in this partition?
//
// A coordinator sends markers only to the partitions that it was told of. A batch that arrives
// anywhere else, or after its transaction's marker, would open a transaction that nobody ends, and
// hold the last stable offset for ever. So before a transaction's first batch, the leader asks.
//
//   (1) Note, in the partition, that this producer is being verified.
//   (2) Ask the coordinator whether the partition is in the producer's open transaction.
//   (3) Append only if it says yes and the note is still there. A marker removes the note.
//
// In Kafka: AddPartitionsToTxnManager, ReplicaManager.maybeStartTransactionVerification (KIP-890).
#pragma once

#include "broker/coordinators/internal_topics.h"
#include "broker/partition/replicas.h"
#include "common/protocol/transactions.h"

namespace minikafka {

class Verifier {
 public:
  using FirstSequences = std::map<TopicPartition, Sequence>;
  using Refusals = std::map<TopicPartition, ErrorCode>;

  Verifier(BrokerContext& broker, const Replicas& replicas);

  // `on_verified` may run inside this call. It must append at once: a marker may come next.
  // Partitions that this broker does not lead are left for the append to refuse.
  void verify(const std::string& transactional_id, ProducerId producer, ProducerEpoch epoch,
              const FirstSequences& writes, std::function<void(const Refusals&)> on_verified);

 private:
  [[nodiscard]] Log* led_log(const TopicPartition& partition) const;

  BrokerContext& broker_;
  const Replicas& replicas_;
  bool enabled_;
  BrokerChannels channels_;
};

inline bool is_in_transaction(Log& log, ProducerId producer, ProducerEpoch epoch) {
  const ProducerState* state = log.producers().find(producer);
  return state != nullptr && state->epoch == epoch &&
         log.transactions().open_since(producer).known();
}

inline Verifier::Refusals refusals_in(const AddPartitionsToTxnRequest& question,
                                      const Result<AddPartitionsToTxnResponse>& response) {
  Verifier::Refusals refusals;
  for (const TopicPartition& partition : flatten(question.topics)) {
    refusals[partition] = ErrorCode::coordinator_not_available;
  }
  for (const auto& topic : response ? response->topics : PartitionOutcomes{}) {
    for (const auto& [index, error] : topic.partitions) {
      refusals[{topic.name, index}] =
          error == ErrorCode::producer_fenced ? ErrorCode::invalid_producer_epoch : error;
    }
  }
  std::erase_if(refusals, [](const auto& entry) { return entry.second == ErrorCode::none; });
  return refusals;
}

inline Verifier::Verifier(BrokerContext& broker, const Replicas& replicas)
    : broker_(broker),
      replicas_(replicas),
      enabled_(broker.config.settings.flag("transaction.partition.verification.enable")),
      channels_(broker, "AddPartitionsManager-client-" + std::to_string(broker.config.id.value)) {}

inline Log* Verifier::led_log(const TopicPartition& partition) const {
  const Result<Replica*> leader = replicas_.find_leader(partition);
  return leader ? &(*leader)->log() : nullptr;
}

inline void Verifier::verify(const std::string& transactional_id, ProducerId producer,
                             ProducerEpoch epoch, const FirstSequences& writes,
                             std::function<void(const Refusals&)> on_verified) {
  AddPartitionsToTxnRequest question{transactional_id, producer, epoch, {}, true};
  std::map<TopicPartition, Offset> asked_at;
  for (const auto& [partition, sequence] : writes) {
    Log* log = led_log(partition);
    asked_at[partition] = {};
    if (!enabled_ || log == nullptr || is_in_transaction(*log, producer, epoch)) continue;
    // (1)
    asked_at[partition] = log->producers().start_verifying(
        producer, {epoch, sequence, log->end_offset(), broker_.clock.wall_time()});
    add_partition(question.topics, partition.topic, partition.index);
  }
  if (question.topics.empty()) return on_verified({});

  const auto on_answer = [=, this, on_verified = std::move(on_verified)](
                             const Result<AddPartitionsToTxnResponse>& response) {
    Refusals refusals = refusals_in(question, response);
    // (3) A marker that has come in the meantime has ended the transaction that the answer is
    // about.
    for (const auto& [partition, offset] : asked_at) {
      Log* log = led_log(partition);
      if (log == nullptr || is_in_transaction(*log, producer, epoch)) continue;
      const Verification* still = log->producers().verification(producer);
      if (still == nullptr || still->asked_at != offset) {
        refusals.try_emplace(partition, ErrorCode::invalid_txn_state);
      }
    }
    on_verified(refusals);
  };
  const BrokerRegistration* coordinator =
      find_coordinator(broker_, transactions_topic, transactional_id);
  if (coordinator == nullptr) return on_answer(ErrorCode::coordinator_not_available);
  channels_.channel_to(*coordinator).call(question, 30s, on_answer);  // (2)
}

}  // namespace minikafka
