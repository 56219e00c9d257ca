// producer_core.h: a producer's logic, on one thread, in whichever world its Runtime gives it.
//
//   send() -> Accumulator -> Sender -> the leaders, which MetadataCache names
//                              |
//                         Transactions -> the coordinators
//
// No call blocks, and no callback runs inside the call that it was given to. A callback may call
// the producer, or destroy it. Destroying it is a crash: no callback runs afterwards.
#pragma once

#include "client/producer/sender.h"

namespace minikafka {

class ProducerCore {
 public:
  // Throws InputError.
  ProducerCore(Runtime runtime, const Settings& settings, Callbacks::Runner runner = {})
      : config_(settings),
        callbacks_(runtime.clock, std::move(runner)),
        metadata_(runtime, config_, true, wake_sender_),
        accumulator_(
            runtime, config_, metadata_, callbacks_,
            {wake_sender_, [this](ErrorCode error) { transactions_.on_record_failed(error); }}),
        transactions_(runtime, config_, metadata_.brokers(), accumulator_, identity_, callbacks_,
                      wake_sender_),
        sender_(runtime, config_, metadata_, accumulator_, identity_, transactions_) {}

  // Whether it holds its producer id, or needs none.
  [[nodiscard]] bool ready() const { return !config_.idempotent || identity_.id.known(); }

  // A record that must wait for metadata or memory waits inside, in order, up to max.block.ms.
  SendId send(const ProducerRecord& record, OnDelivery on_delivery) {
    const ErrorCode error = refusal().error;
    if (error == ErrorCode::none) return accumulator_.add(record, std::move(on_delivery));
    accumulator_.refuse(record, std::move(on_delivery), error);
    return 0;
  }
  // Why a record sent now would be refused, if it would.
  [[nodiscard]] TransactionResult refusal() const {
    if (closed_) return {ErrorCode::operation_not_attempted};
    return config_.transactional_id ? transactions_.check_send() : TransactionResult{};
  }
  [[nodiscard]] bool is_blocked(SendId id) const { return accumulator_.is_blocked(id); }

  [[nodiscard]] Obstacles obstacles() const {
    Obstacles found = metadata_.obstacles(accumulator_.waiting_partitions());
    found.insert(transactions_.obstacle());
    found.erase("");
    return found;
  }

  // Ends all lingering, and reports when each record sent so far has had its callback.
  void flush(Task on_flushed) {
    accumulator_.flush([this, on_flushed = std::move(on_flushed)] { callbacks_.add(on_flushed); });
  }
  // Flushes, aborts an open transaction and disconnects. Later sends fail with
  // OPERATION_NOT_ATTEMPTED.
  void close(Task on_closed) {
    closed_ = true;
    accumulator_.flush([this, on_closed = std::move(on_closed)] {
      transactions_.close([this, on_closed] {
        sender_.close();
        metadata_.close();
        callbacks_.add(on_closed);
      });
    });
  }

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
  [[nodiscard]] ProducerIdAndEpoch identity() const { return identity_; }
  void resume_transaction(ProducerIdAndEpoch identity) { transactions_.resume(identity); }

 private:
  const Task wake_sender_ = [this] { sender_.wake(); };
  ProducerConfig config_;
  Callbacks callbacks_;
  MetadataCache metadata_;
  ProducerIdAndEpoch identity_;  // None until a broker has given one.
  Accumulator accumulator_;
  Transactions transactions_;
  Sender sender_;
  bool closed_ = false;
};

}  // namespace minikafka
