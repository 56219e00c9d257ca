// verifier.h: will this transaction ever end in this partition?
//
// A coordinator sends markers only to the partitions that it was told of. A batch that arrives
// anywhere else, or after its transaction's marker, would open a transaction that nobody ends, and
// hold the last stable offset for ever. So before a transaction's first batch, the leader asks.
//
//   (1) Note, in the partition, that this producer is being verified.
//   (2) Ask the coordinator whether the partition is in the producer's open transaction. Under
//       transactions v2, ask it to add the partition.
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

  struct Writer {
    std::string transactional_id;
    ProducerIdAndEpoch producer;
    bool knows_abortable = false;  // Older clients do not know the error TRANSACTION_ABORTABLE.
    bool under_v2 = false;
  };

  Verifier(BrokerContext& broker, const Replicas& replicas);

  // `on_verified` may run inside this call. It must append at once: a marker may come next.
  // Partitions that this broker does not lead are left for the append to refuse.
  void verify(const Writer& writer, const FirstSequences& writes,
              std::function<void(const Refusals&)> on_verified);

 private:
  [[nodiscard]] Log* led_log(const TopicPartition& partition) const;
  void ask(const AddPartitionsToTxnRequest& question, Time retry_until,
           const std::function<void(Refusals)>& on_answer);

  BrokerContext& broker_;
  const Replicas& replicas_;
  bool enabled_;
  BrokerChannels channels_;
  Delays retries_;
};

}  // namespace minikafka
