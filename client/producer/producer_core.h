// producer_core.h: a producer's logic, on one thread, in whichever world its Runtime gives it.
//
// No call blocks, and no callback runs inside the call that it was given to. A callback may call
// the producer, or destroy it. Destroying it is a crash: no callback runs afterwards.
#pragma once

#include "client/producer/sender.h"

namespace minikafka {

class ProducerCore {
 public:
  // Throws InputError.
  ProducerCore(Runtime runtime, const Settings& settings, Callbacks::Runner runner = {});

  // Whether it holds its producer id, or needs none.
  [[nodiscard]] bool ready() const;

  // A record that must wait for metadata or memory waits inside, in order, up to max.block.ms.
  Ticket send(const ProducerRecord& record, OnDelivery on_delivery);
  // Why a record sent now would be refused, if it would.
  [[nodiscard]] TransactionResult refusal() const;
  [[nodiscard]] bool is_blocked(Ticket ticket) const { return accumulator_.is_blocked(ticket); }
  // Ends all lingering, and reports when each record sent so far has had its callback.
  void flush(Task on_flushed);
  // Flushes, aborts an open transaction and hangs up. Later sends fail with
  // OPERATION_NOT_ATTEMPTED.
  void close(Task on_closed);

  // These need a transactional.id. Make one call at a time. Each gives up with Remedy::retry after
  // max.block.ms, and one that does not fit the state gets INVALID_TXN_STATE and changes nothing.
  void init_transactions(OnTransactionResult on_result) {
    transactions_.init(std::move(on_result));
  }
  [[nodiscard]] TransactionResult begin_transaction() { return transactions_.begin(); }
  void send_offsets(const Positions& positions, const GroupMembership& group,
                    OnTransactionResult on_result) {
    transactions_.send_offsets(positions, group, std::move(on_result));
  }
  void commit_transaction(OnTransactionResult on_result) {
    transactions_.commit(std::move(on_result));
  }
  void abort_transaction(OnTransactionResult on_result) {
    transactions_.abort(std::move(on_result));
  }

  // A two-phase sink stores the identity of a flushed transaction. After a crash a new producer
  // resumes it, in place of init_transactions(), which would abort it, and then commits.
  [[nodiscard]] ProducerIdentity identity() const { return identity_.current(); }
  void resume_transaction(ProducerIdentity identity) { transactions_.resume(identity); }

 private:
  ProducerConfig config_;
  Callbacks callbacks_;
  MetadataCache metadata_;
  IdentityKeeper identity_;
  Accumulator accumulator_;
  Transactions transactions_;
  Sender sender_;
  bool closed_ = false;
};

}  // namespace minikafka
