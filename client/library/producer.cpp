#include "minikafka/producer.h"

#include "client/library/io_thread.h"
#include "client/producer/producer_core.h"

namespace minikafka {
namespace {

void check(TransactionResult result, const std::string& action) {
  if (result.error == ErrorCode::none) return;
  throw KafkaError(result.error, "cannot " + action, result.remedy);
}

}  // namespace

struct Producer::Shell {
  explicit Shell(const Properties& properties)
      : core(thread.runtime(), Settings(Scope::producer, properties),
             [this](const Task& callbacks) { thread.run_unlocked(callbacks); }) {
    thread.start();
  }
  ~Shell() { thread.stop(); }

  void transact(void (ProducerCore::*step)(OnTransactionResult), const std::string& action) {
    check(thread.await<TransactionResult>([&](auto done) { (core.*step)(done); }), action);
  }

  IoThread thread;
  ProducerCore core;
};

Producer::Producer(const Properties& properties) : shell_(std::make_unique<Shell>(properties)) {}

Producer::~Producer() { close(); }

void Producer::send(const ProducerRecord& record, OnDelivery on_delivery) {
  IoThread::Lock lock = shell_->thread.lock();
  // A record without a callback would otherwise vanish without a word.
  const TransactionResult refusal = shell_->core.refusal();
  if (refusal.error != ErrorCode::none && refusal.remedy == Remedy::none &&
      !shell_->thread.is_this_thread()) {
    throw KafkaError(refusal.error, "cannot send after close(), or outside a transaction");
  }
  const SendId id = shell_->core.send(record, std::move(on_delivery));
  if (!shell_->core.is_blocked(id) || shell_->thread.is_this_thread()) return;
  shell_->thread.wait(lock, [&] { return !shell_->core.is_blocked(id); });
}

std::future<Delivery> Producer::send(const ProducerRecord& record) {
  const auto promise = std::make_shared<std::promise<Delivery>>();
  std::future<Delivery> future = promise->get_future();
  send(record, [promise](const Delivery& delivery) {
    if (delivery.error == ErrorCode::none) return promise->set_value(delivery);
    promise->set_exception(std::make_exception_ptr(
        KafkaError(delivery.error, "a record for " + delivery.topic + " failed")));
  });
  return future;
}

Obstacles Producer::obstacles() const {
  const IoThread::Lock lock = shell_->thread.lock();
  return shell_->core.obstacles();
}

void Producer::flush() {
  shell_->thread.await_task([&](const Task& done) { shell_->core.flush(done); });
}

void Producer::close() {
  shell_->thread.await_task([&](const Task& done) { shell_->core.close(done); });
}

void Producer::init_transactions() {
  shell_->transact(&ProducerCore::init_transactions, "initialise transactions");
}

void Producer::begin_transaction() {
  const IoThread::Lock lock = shell_->thread.lock();
  check(shell_->core.begin_transaction(), "begin a transaction");
}

void Producer::send_offsets_to_transaction(const Positions& positions,
                                           const GroupMembership& group) {
  check(shell_->thread.await<TransactionResult>(
            [&](auto done) { shell_->core.send_offsets(positions, group, done); }),
        "add offsets to the transaction");
}

void Producer::commit_transaction() {
  shell_->transact(&ProducerCore::commit_transaction, "commit the transaction");
}

void Producer::abort_transaction() {
  shell_->transact(&ProducerCore::abort_transaction, "abort the transaction");
}

}  // namespace minikafka
