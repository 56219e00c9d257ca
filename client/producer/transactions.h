// A transactional producer's state machine. transactions.cpp draws it.
#pragma once

#include <set>

#include "client/cluster/coordinator_link.h"
#include "client/producer/accumulator.h"
#include "client/producer/transaction_errors.h"

namespace minikafka {

struct TransactionResult {
  ErrorCode error = ErrorCode::none;
  Remedy remedy = Remedy::none;
};
using OnTransactionResult = std::function<void(TransactionResult)>;

class Transactions {
 public:
  Transactions(Runtime runtime, const ProducerConfig& config, Brokers& brokers,
               Accumulator& accumulator, ProducerIdAndEpoch& identity, Callbacks& callbacks,
               Task wake_sender);

  // The application's calls. They change the state, and send nothing.
  void init(OnTransactionResult on_result);
  [[nodiscard]] TransactionResult begin();
  void resume(ProducerIdAndEpoch identity);
  [[nodiscard]] TransactionResult check_send() const {
    return state_ == State::in_transaction ? TransactionResult{} : check_state({});
  }
  void send_offsets(const Positions& positions, const GroupMembership& group,
                    OnTransactionResult on_result);
  void commit(OnTransactionResult on_result);
  void abort(OnTransactionResult on_result);
  void close(Task on_closed);
  [[nodiscard]] std::string obstacle() const { return coordinator_.obstacle(); }

  // The sender's calls. In each of its rounds, advance() sends the request that the state needs.
  void advance();
  [[nodiscard]] bool may_write_to(const TopicPartition& partition) const {
    return !config_.transactional_id || partitions_.contains(partition);
  }
  void on_record_failed(ErrorCode error);

 private:
  enum class State : std::uint8_t {
    uninitialized,
    initializing,
    ready,
    in_transaction,
    resumed,  // In the transaction of an earlier producer, which it can only commit or abort.
    committing,
    abortable_error,
    aborting,
    fatal_error,  // Also after close().
  };
  enum class Call : std::uint8_t { none, init, send_offsets, commit, abort };
  struct Offsets {
    Positions positions;
    GroupMembership group;
  };

  [[nodiscard]] TransactionResult check_state(std::initializer_list<State> allowed) const;
  [[nodiscard]] bool start_call(Call call, std::initializer_list<State> allowed,
                                OnTransactionResult on_result);
  void finish_call(TransactionResult result);
  void answer_call(TransactionResult result);
  void finish_closing();

  template <class Request>
  void ask(CoordinatorLink& link, TransactionStep step, Request request,
           std::function<void(const typename Request::Response&)> on_success);
  [[nodiscard]] bool must_abort() const {
    return state_ == State::abortable_error || state_ == State::aborting;
  }
  void init_producer_id();
  [[nodiscard]] bool add_partitions();
  void add_offsets();
  void commit_offsets(const Offsets& offsets);
  void end();
  void on_ended();
  void fail(TransactionStep step, ErrorCode error);

  Runtime runtime_;
  const ProducerConfig& config_;
  Brokers& brokers_;
  Accumulator& accumulator_;
  ProducerIdAndEpoch& identity_;
  Callbacks& callbacks_;
  Task wake_sender_;
  std::string id_;
  CoordinatorLink coordinator_;
  std::map<std::string, CoordinatorLink> group_coordinators_;

  State state_ = State::uninitialized;
  ErrorCode error_ = ErrorCode::none;    // The cause of either error state.
  std::set<TopicPartition> partitions_;  // Those that may be written to.
  std::deque<Offsets> offsets_;          // Those that are still to be sent.
  bool started_ = false;                 // The coordinator may know of this transaction.
  bool under_v2_ = false;
  bool needs_new_epoch_ = false;
  bool resumed_ = false;
  bool in_flight_ = false;  // A request to a coordinator has no final answer yet.

  Call call_ = Call::none;                    // Begun, and the application not yet told its end.
  std::optional<TransactionResult> outcome_;  // Its end, if that came after its timeout.
  OnTransactionResult on_result_;
  Timer call_timer_;
  Task on_closed_;
  Timer close_timer_;
};

}  // namespace minikafka
