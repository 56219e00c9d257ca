// A two-phase sink on Kafka's transactions. Pre-commit is a flush, and the handle is the producer's
// id and epoch, with which a later process can end a transaction that it did not begin.
#include <sstream>

#include "common/base/format.h"
#include "scenarios/engine/apps/application.h"
#include "scenarios/engine/apps/two_phase_sink.h"

namespace minikafka {
namespace {

class KafkaSink final : public TwoPhaseSink {
 public:
  KafkaSink(Runtime runtime, Settings settings)
      : runtime_(runtime), settings_(std::move(settings)) {}

  [[nodiscard]] std::string name(std::int64_t number) const override {
    return "transaction " + transactional_id(number);
  }

  void begin(std::int64_t number, const OnDone& on_done) override {
    const OnDone open = [this, on_done](ErrorCode error) {
      on_done(error != ErrorCode::none ? error : producer_->begin_transaction().error);
    };
    number == number_ ? open(ErrorCode::none) : abort(number, open);
  }

  void write(const ProducerRecord& record) override {
    empty_ = false;
    producer_->send(record, [this](const Delivery& delivery) {
      if (failure_ == ErrorCode::none) failure_ = delivery.error;
    });
  }

  void pre_commit(const OnDone& on_done) override {
    producer_->flush([this, on_done] { on_done(failure_); });
  }

  // A transaction without records has never reached its coordinator, which would refuse to end it.
  [[nodiscard]] std::string handle() const override {
    const ProducerIdentity identity = producer_->identity();
    return empty_ ? "" : fmt::format("{} {}", identity.id, identity.epoch);
  }

  void commit(std::int64_t number, const std::string& handle, const OnDone& on_done) override {
    if (handle.empty()) return on_done(ErrorCode::none);
    if (number != number_) {
      ProducerIdentity identity;
      std::istringstream(handle) >> identity.id.value >> identity.epoch.value;
      make_producer(number);
      producer_->resume_transaction(identity);  // init_transactions() would abort it.
    }
    until_answered([this](auto done) { producer_->commit_transaction(done); },
                   [on_done](TransactionResult result) { on_done(result.error); });
  }

  // Taking over a transactional id aborts what it has open. Without this, an orphan would hold up
  // every read_committed consumer until it timed out.
  void abort(std::int64_t number, const OnDone& on_done) override {
    make_producer(number);
    until_answered([this](auto done) { producer_->init_transactions(done); },
                   [on_done](TransactionResult result) { on_done(result.error); });
  }

 private:
  // With one id for all, opening the next transaction would fence the one in the checkpoint.
  [[nodiscard]] std::string transactional_id(std::int64_t number) const {
    return fmt::format("{}-{}", settings_.text("transactional.id"), number);
  }

  void make_producer(std::int64_t number) {
    Settings settings = settings_;
    settings.set("transactional.id", transactional_id(number));
    producer_ = std::make_unique<ProducerCore>(runtime_, settings);
    number_ = number;
    empty_ = true;
  }

  Runtime runtime_;
  Settings settings_;
  std::unique_ptr<ProducerCore> producer_;
  std::int64_t number_ = -1;  // The transaction that the producer was made for.
  bool empty_ = true;
  ErrorCode failure_ = ErrorCode::none;
};

}  // namespace

std::unique_ptr<TwoPhaseSink> make_kafka_sink(Runtime runtime, Settings producer) {
  return std::make_unique<KafkaSink>(runtime, std::move(producer));
}

}  // namespace minikafka
