// verifier.h: will this transaction ever end in this partition?
//
// A coordinator sends markers only to the partitions that it was told of. A batch that arrives
// anywhere else, or after its transaction's marker, would open a transaction that nobody ends, and
// hold the last stable offset for ever. So before a transaction's first batch, the leader asks.
//
// In Kafka: AddPartitionsToTxnManager, ReplicaManager.maybeStartTransactionVerification (KIP-890).
#pragma once

#include "broker/coordinators/peers.h"
#include "broker/replication/replicas.h"
#include "common/protocol/transactions.h"

namespace minikafka {

class Verifier {
 public:
  using FirstSequences = std::map<TopicPartition, Sequence>;
  using Refusals = std::map<TopicPartition, ErrorCode>;

  Verifier(BrokerContext& broker, const Replicas& replicas);

  // `on_verified` may run inside this call. It must append at once: the answer does not keep.
  // Partitions that this broker does not lead are left for the append to refuse.
  void verify(const std::string& transactional_id, ProducerId producer, ProducerEpoch epoch,
              const FirstSequences& writes, std::function<void(const Refusals&)> on_verified);

 private:
  [[nodiscard]] Log* led_log(const TopicPartition& partition) const;

  BrokerContext& broker_;
  const Replicas& replicas_;
  bool enabled_;
  Peers peers_;
};

}  // namespace minikafka
