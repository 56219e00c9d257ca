// transactions.h: a transactional producer's side of its transactions.
//
//   uninitialized -> initializing -> ready -> open -> committing -> ready
//                                               |         |
//                                               +-> spoiled <-+      any state -> finished
//                                               |         |
//                                               +-> aborting -> ready
//
// The coordinator must hear of a partition before a record goes there, or it would not know where
// to write the markers. And it is asked to commit only when every record has been acknowledged.
//
// Invariant: a call that has timed out may still take effect, so only that call may follow it.
// In Kafka:  TransactionManager, with protocol v1.
// Lessons:   atomic-write, zombie-producer, late-commit.
#pragma once

#include <set>

#include "client/cluster/coordinator_link.h"
#include "client/producer/accumulator.h"
#include "client/producer/identity_keeper.h"
#include "client/producer/remedy_rule.h"

namespace minikafka {

struct TransactionResult {
  ErrorCode error = ErrorCode::none;
  Remedy remedy = Remedy::none;
};
using OnTransactionResult = std::function<void(TransactionResult)>;

class Transactions {
 public:
  struct Parts {
    Brokers& brokers;
    Accumulator& accumulator;
    IdentityKeeper& identity;
    Callbacks& callbacks;
  };

  Transactions(Runtime runtime, const ProducerConfig& config, Parts parts, Task wake_sender);

  // The application's side, in transactions.cpp.
  void init(OnTransactionResult on_result);
  [[nodiscard]] TransactionResult begin();
  void resume(ProducerIdentity identity);
  [[nodiscard]] TransactionResult refusal_of_records() const;
  void send_offsets(const Positions& positions, const GroupMembership& group,
                    OnTransactionResult on_result);
  void commit(OnTransactionResult on_result);
  void abort(OnTransactionResult on_result);
  void close(Task on_closed);

  // The sender's side, in transactions_requests.cpp.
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
    open,
    resumed,
    committing,
    spoiled,
    aborting,
    finished
  };
  enum class Call : std::uint8_t { none, init, send_offsets, commit, abort };
  struct Offsets {
    Positions positions;
    GroupMembership group;
  };

  [[nodiscard]] TransactionResult refusal(std::initializer_list<State> allowed) const;
  [[nodiscard]] bool enter(Call call, std::initializer_list<State> allowed,
                           OnTransactionResult on_result);
  void conclude(TransactionResult result);
  void tell(TransactionResult result);
  void finish_closing();

  template <class Request>
  void ask(CoordinatorLink& link, TransactionStep step, Request request,
           std::function<void(const typename Request::Response&)> on_success);
  [[nodiscard]] bool doomed() const {
    return state_ == State::spoiled || state_ == State::aborting;
  }
  void get_epoch();
  [[nodiscard]] bool add_partitions();
  void add_offsets();
  void commit_offsets(const Offsets& offsets);
  void end();
  void on_ended();
  void fail(TransactionStep step, ErrorCode error);

  Runtime runtime_;
  const ProducerConfig& config_;
  Parts parts_;
  Task wake_sender_;
  std::string id_;
  CoordinatorLink coordinator_;
  std::map<std::string, CoordinatorLink> group_coordinators_;

  State state_ = State::uninitialized;
  ErrorCode error_ = ErrorCode::none;    // What spoiled the transaction, or finished the producer.
  std::set<TopicPartition> partitions_;  // Those that the coordinator has confirmed.
  std::deque<Offsets> offsets_;          // Those that are still to be sent.
  bool started_ = false;                 // The coordinator knows of this transaction.
  bool needs_new_epoch_ = false;
  bool resumed_ = false;
  bool asking_ = false;

  Call call_ = Call::none;                    // Begun, and the application not yet told its end.
  std::optional<TransactionResult> outcome_;  // Its end, if that came after its timeout.
  OnTransactionResult on_result_;
  Timer call_timer_;
  Task on_closed_;
  Timer close_timer_;
};

}  // namespace minikafka
