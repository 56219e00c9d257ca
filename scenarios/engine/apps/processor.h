// processor.h: when should a consumer say that it is done with a record?
//
// The work and the commit of the offset are two steps, and a crash can fall between them.
//
//   before        commit, [halfway], work     the successor skips the record: at most once
//   after         work, [halfway], commit     the successor repeats it: at least once
//   transaction   work, [halfway], commit     the output counts only with the commit: exactly once
//   auto          work, [halfway]             polling goes on, and commits what is not done yet
//
// The records of one poll share one commit: it comes before the first, or after the last.
// The transaction covers what is written to Kafka. It does not cover the service or the database.
//
// Invariant: with `transaction`, a record's output and its offset are committed together or not at
//            all.
// In Kafka:  the consume-transform-produce loop, as in Kafka Streams' exactly_once_v2.
// Lessons:   commit-order, slow-consumer, consume-transform-produce, abort-without-rewind,
//            auto-commit, poison-pill, dual-write, rebalance-storm.
#pragma once

#include "scenarios/engine/apps/outbox.h"
#include "scenarios/engine/apps/payment_client.h"

namespace minikafka {

class Processor final : public Application {
 public:
  enum class Commit : std::uint8_t { after, before, transaction, automatic };
  struct Options {
    std::string input;
    std::string output;  // Empty if it writes only to its database.
    Commit commit = Commit::after;
    bool rewind = true;
    Duration work_time{};  // For each record.
    Settings consumer;
    Settings producer;
    std::optional<PaymentClient::Options> payments;
    DeclaredDatabase* database = nullptr;
    bool outbox = false;
    bool tolerates_poison = false;
    std::string dead_letters;  // A topic, or empty.
  };

  Processor(Runtime runtime, ApplicationHooks& hooks, Options options);

  [[nodiscard]] bool ready() const override {
    return state_ == State::stopped ||
           (joined_ && producer_.ready() && (consumer_.assignment().empty() || consumer_.ready()));
  }
  [[nodiscard]] bool busy() const override {
    return state_ == State::busy || !joined_ || (outbox_ && outbox_->busy());
  }
  [[nodiscard]] bool stopped() const override { return state_ == State::stopped; }
  [[nodiscard]] Positions positions() const override { return consumer_.positions(); }
  [[nodiscard]] Obstacles obstacles() const override;
  // Finishes the records that it has, and leaves the group.
  void close(Task on_closed) override;

 private:
  enum class State : std::uint8_t { idle, busy, stopped };

  void subscribe();
  void poll();
  void take_next();
  void process();

  // A step calls `next` once it has succeeded.
  using Step = void (Processor::*)(const Task& next);
  void take_steps(const std::vector<Step>& steps, std::size_t taken = 0);
  void begin_transaction(const Task& next);
  void work(const Task& next);
  void handle_poison(const Task& next);
  void save(const Task& next);
  void produce(const std::string& topic, const Task& next);
  void halfway(const Task& next);
  void commit_offset(const Task& next);
  void commit_transaction(const Task& next);
  void finish();

  // Each failed step ends in recover().
  [[nodiscard]] OnTransactionResult unless_failed(Task next);
  void recover(TransactionResult failure);
  void abandon(ErrorCode error);
  void stop(ErrorCode error);

  Options options_;
  ConsumerCore consumer_{runtime_, options_.consumer};
  ProducerCore producer_{runtime_, options_.producer};
  std::optional<PaymentClient> payments_;
  std::optional<DatabaseClient> database_;
  std::optional<Outbox> outbox_;
  std::deque<ConsumerRecord> waiting_;  // Polled, and not begun.
  State state_ = State::busy;
  bool joined_ = false;
  bool in_transaction_ = false;
  ConsumerRecord record_;       // The current one.
  Positions done_;              // The offsets that say that the last poll's records are done.
  bool has_committed_ = false;  // Those offsets.
  Timer backoff_{runtime_.clock};
  Task on_closed_;
};

}  // namespace minikafka
