// The coordinator of the transactional ids in one partition of __transaction_state. It applies the
// rules of transaction_states.h, stores what they decide, and has the markers sent.
//
// An id has at most one change on its way into the log. Until that is replicated, other requests
// for the id are told CONCURRENT_TRANSACTIONS. In Kafka: TransactionStateManager.
#pragma once

#include "broker/coordinators/coordinator_log.h"
#include "broker/transactions/marker_sender.h"
#include "broker/transactions/transaction_states.h"

namespace minikafka {

class TransactionCoordinator final : private CoordinatorLog::Reader {
 public:
  using Ids = std::map<std::string, TransactionalId, std::less<>>;

  TransactionCoordinator(BrokerContext& broker, Replica& replica, MarkerSender& markers);

  [[nodiscard]] bool loaded() const { return log_.loaded(); }
  [[nodiscard]] const Ids& ids() const { return ids_; }
  void resign() {}  // Its waiting requests are in the purgatory, which answers them.

  // An id that is not known has no producer id, so no producer matches it.
  [[nodiscard]] const TransactionalId& current(const std::string& id) const;

  // `unused_id` is for an id that is new, or whose epochs are used up.
  void init(const InitProducerIdRequest& request, ProducerId unused_id,
            const std::function<void(const InitProducerIdResponse&)>& reply);
  void add(const std::string& id, ProducerIdAndEpoch producer,
           const std::vector<TopicPartition>& partitions, const OnOutcome& reply);
  void end(const EndTxnRequest& request, TransactionVersion version, ProducerId unused_id,
           const std::function<void(const EndTxnResponse&)>& reply);
  [[nodiscard]] ErrorCode verify(const std::string& id, ProducerIdAndEpoch producer,
                                 const TopicPartition& partition) const;

 private:
  void replay(Batch batch) override;
  void on_loaded() override;

  void decide(const std::string& id, const Api& api, ProducerIdAndEpoch producer,
              const Decision<Transition>& transition, const OnOutcome& reply);
  [[nodiscard]] ErrorCode store(const std::string& id, Decision<Transition> transition);
  void take_effect(const TransactionRecord& record);
  void send_markers(const std::string& id);
  void store_completions();
  void abort_overdue();
  void expire_idle();

  BrokerContext& broker_;
  MarkerSender& markers_;
  CoordinatorLog log_;
  Ids ids_;
  std::map<std::string, Decision<Transition>> pending_;  // With no next state, an expiry.
  std::set<std::string> marked_;  // They have all their markers, and the log does not say so yet.
  Timer completion_timer_;
  Timer timeout_timer_;
  Timer expiry_timer_;
  Lifetime lifetime_;
};

}  // namespace minikafka
