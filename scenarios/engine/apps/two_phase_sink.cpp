#include "scenarios/engine/apps/two_phase_sink.h"

#include <iomanip>
#include <sstream>

#include "scenarios/engine/apps/application.h"

namespace minikafka {
namespace {

// On Kafka's transactions. Pre-commit is a flush, and the handle is the producer's id and epoch,
// with which a later process can end a transaction that it did not begin.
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
    const ProducerIdAndEpoch identity = producer_->identity();
    return empty_ ? "" : fmt::format("{} {}", identity.id, identity.epoch);
  }

  void commit(std::int64_t number, const std::string& handle, const OnDone& on_done) override {
    if (handle.empty()) return on_done(ErrorCode::none);
    if (number != number_) {
      ProducerIdAndEpoch identity;
      std::istringstream(handle) >> identity.id.value >> identity.epoch.value;
      make_producer(number);
      producer_->resume_transaction(identity);  // init_transactions() would abort it.
    }
    until_answered([this](auto done) { producer_->commit_transaction(done); },
                   [on_done](TransactionResult result) { on_done(result.error); });
  }

  // Taking over a transactional id aborts what it has open. Without this, the open transaction of a
  // crashed job would hold up every read_committed consumer until it timed out.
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

const std::string pending_suffix = ".pending";

// On files. Output goes to a file whose name readers ignore. Pre-commit is a sync, and commit is a
// rename, which happens whole or not at all.
class FileSink final : public TwoPhaseSink {
 public:
  FileSink(Disk& disk, std::string folder) : disk_(disk), folder_(std::move(folder)) {}

  [[nodiscard]] std::string name(std::int64_t number) const override {
    return "the file " + path(number);
  }

  void begin(std::int64_t number, const OnDone& on_done) override {
    file_ = disk_.open(path(number) + pending_suffix);
    on_done(ErrorCode::none);
  }

  void write(const ProducerRecord& record) override {
    file_->append((std::ostringstream() << std::quoted(label_of(record)) << '\n').str());
  }

  void pre_commit(const OnDone& on_done) override {
    file_->sync();
    on_done(ErrorCode::none);
  }

  void commit(std::int64_t number, const std::string& /*handle*/, const OnDone& on_done) override {
    const std::string pending = path(number) + pending_suffix;
    // If it is gone, an earlier run has committed it.
    if (disk_.open_to_read(pending)) disk_.rename(pending, path(number));
    on_done(ErrorCode::none);
  }

  void abort(std::int64_t number, const OnDone& on_done) override {
    disk_.remove(path(number) + pending_suffix);
    on_done(ErrorCode::none);
  }

 private:
  [[nodiscard]] std::string path(std::int64_t number) const {
    return fmt::format("{}/part-{}", folder_, number);
  }

  Disk& disk_;
  std::string folder_;
  std::unique_ptr<File> file_;
};

// On a database's prepared transactions. They have no timeout, and their names are the handles.
// Unless it `prepares`, there is no second phase: what was written since the last checkpoint stays,
// and is written again.
class DatabaseSink final : public TwoPhaseSink {
 public:
  DatabaseSink(DatabaseClient database, std::string job, bool prepares)
      : database_(std::move(database)), job_(std::move(job)), prepares_(prepares) {}

  [[nodiscard]] std::string name(std::int64_t number) const override {
    return prepares_ ? "transaction " + id(number) : "";
  }

  void begin(std::int64_t number, const OnDone& on_done) override {
    number_ = number;
    if (prepares_) database_.execute({Verb::begin});
    on_done(ErrorCode::none);
  }

  void write(const ProducerRecord& record) override { database_.save({record.key, record.value}); }

  void pre_commit(const OnDone& on_done) override {
    const bool refused = prepares_ && !database_.execute({Verb::prepare, id(number_)});
    on_done(refused ? ErrorCode::invalid_txn_state : ErrorCode::none);
  }

  // If there is no such transaction, an earlier run has committed it.
  void commit(std::int64_t number, const std::string& /*handle*/, const OnDone& on_done) override {
    if (prepares_) database_.execute({Verb::commit_prepared, id(number)});
    on_done(ErrorCode::none);
  }

  // Without this, a transaction that no checkpoint holds would stay prepared for ever.
  void abort(std::int64_t number, const OnDone& on_done) override {
    if (prepares_) database_.execute({Verb::rollback_prepared, id(number)});
    on_done(ErrorCode::none);
  }

 private:
  [[nodiscard]] std::string id(std::int64_t number) const {
    return fmt::format("{}-{}", job_, number);
  }

  DatabaseClient database_;
  std::string job_;
  bool prepares_;
  std::int64_t number_ = 0;
};

}  // namespace

std::unique_ptr<TwoPhaseSink> make_database_sink(DatabaseClient database, std::string job,
                                                 bool prepares) {
  return std::make_unique<DatabaseSink>(std::move(database), std::move(job), prepares);
}

std::unique_ptr<TwoPhaseSink> make_kafka_sink(Runtime runtime, Settings producer) {
  return std::make_unique<KafkaSink>(runtime, std::move(producer));
}

std::unique_ptr<TwoPhaseSink> make_file_sink(Disk& disk, std::string folder) {
  return std::make_unique<FileSink>(disk, std::move(folder));
}

Texts read_file_sink(const Disk& disk, const std::string& folder, bool committed) {
  Texts values;
  for (const std::string& name : disk.list(folder)) {
    if (name.ends_with(pending_suffix) == committed) continue;
    std::istringstream file(read_file(disk, folder + "/" + name).value_or(""));
    for (std::string value; file >> std::quoted(value);) values.push_back(value);
  }
  return values;
}

}  // namespace minikafka
