// producer_core.h: a producer's logic, on one thread, in whichever world its Runtime gives it.
//
// No call blocks, and no callback runs inside the call that it was given to. A callback may call
// the producer, or destroy it. Destroying it is a crash: no callback runs afterwards.
#pragma once

#include "client/producer/sender.h"

namespace minikafka {

struct TransactionResult {
  ErrorCode error = ErrorCode::none;
  Remedy remedy = Remedy::none;
};
using OnTransactionResult = std::function<void(TransactionResult)>;

class ProducerCore {
 public:
  // Throws InputError.
  ProducerCore(Runtime runtime, const Settings& settings, Callbacks::Runner runner = {});

  // Whether it holds its producer id, or needs none.
  [[nodiscard]] bool ready() const;

  // A record that must wait for metadata or memory waits inside, in order, up to max.block.ms.
  Ticket send(const ProducerRecord& record, OnDelivery on_delivery);
  [[nodiscard]] bool is_blocked(Ticket ticket) const { return accumulator_.is_blocked(ticket); }
  // Ends all lingering, and reports when each record sent so far has had its callback.
  void flush(Task on_flushed);
  // Flushes and hangs up. Later sends fail with OPERATION_NOT_ATTEMPTED.
  void close(Task on_closed);

  // These need a transactional.id, and give up with Remedy::retry after max.block.ms.
  void init_transactions(OnTransactionResult on_result);
  [[nodiscard]] TransactionResult begin_transaction();
  void send_offsets(const Positions& positions, const GroupMembership& group,
                    OnTransactionResult on_result);
  void commit_transaction(OnTransactionResult on_result);
  void abort_transaction(OnTransactionResult on_result);

  // A two-phase sink stores the identity of a flushed transaction. After a crash a new producer
  // resumes it, in place of init_transactions(), which would abort it, and then commits.
  [[nodiscard]] ProducerIdentity identity() const { return identity_.current(); }
  void resume_transaction(ProducerIdentity identity);

 private:
  ProducerConfig config_;
  Callbacks callbacks_;
  MetadataCache metadata_;
  IdentityKeeper identity_;
  Accumulator accumulator_;
  Sender sender_;
  bool closed_ = false;
};

}  // namespace minikafka
