// A script's consumer, processor, job or service: it makes the application from its line, keeps its
// disk across crashes, and freezes it at the point where the script wants a fault.
#pragma once

#include "scenarios/engine/apps/job.h"
#include "scenarios/engine/apps/payment_service.h"
#include "scenarios/engine/apps/plain_consumer.h"
#include "scenarios/engine/apps/processor.h"
#include "scenarios/engine/runner/clients.h"

namespace minikafka {

class ScriptedApplication final : public ScriptedClient, public ApplicationHooks {
 public:
  using ScriptedClient::ScriptedClient;

  // It holds for as long as the caller keeps the fault.
  void freeze_at(const std::shared_ptr<action::FaultAtPoint>& fault) { freeze_at_ = fault; }
  void poison(const Labels& labels) { poison_.insert(labels.begin(), labels.end()); }

  void checkpoint() { dynamic_cast<Job&>(*application_).request_checkpoint(); }

  void close(Task on_closed) override { application_->close(std::move(on_closed)); }
  [[nodiscard]] bool ready() const override { return application_->ready(); }

  [[nodiscard]] Activity activity() const override {
    if (application_->stopped()) return {};
    Activity activity{.busy = application_->busy(),
                      .topic = declared_.input,
                      .group = consumer_.text("group.id"),
                      .committed_only = consumer_.text("isolation.level") == "read_committed",
                      .positions = application_->positions(),
                      .service = declared_.service};
    if (!activity.group.empty()) activity.needs.push_back(offsets_topic_name);
    if (!declared_.output.empty() && option_of(declared_, "sink") != "file") {
      activity.needs.push_back(declared_.output);
    }
    if (producer_.is_given("transactional.id")) activity.needs.push_back(transactions_topic_name);
    return activity;
  }

  [[nodiscard]] Obstacles obstacles() const override { return application_->obstacles(); }

 private:
  void create() override {
    if (declared_.role == Role::service) {
      auto service =
          std::make_unique<PaymentService>(host_->runtime(), *this, ledger_.services.at(name_),
                                           choice_of<PaymentService::Dedupe>(declared_, "dedupe"));
      stage_.proxy().route(name_, service->address());
      application_ = std::move(service);
    } else if (declared_.role == Role::job) {
      application_ = make_job();
    } else {
      application_ = declared_.role == Role::processor
                         ? make_processor()
                         : std::make_unique<PlainConsumer>(host_->runtime(), *this, consumer_,
                                                           declared_.input);
      host_->on_activity = [this] {
        if (!note_timer_.waiting()) note_timer_.start(100ms, [this] { note_positions(); });
      };
    }
  }

  void destroy() override {
    application_.reset();
    note_timer_.cancel();
    if (declared_.role == Role::service) stage_.proxy().route(name_, std::nullopt);
  }

  [[nodiscard]] std::unique_ptr<Application> make_processor() {
    Processor::Options options{
        .input = declared_.input,
        .output = declared_.output,
        .commit = choice_of<Processor::Commit>(declared_, "commit"),
        .rewind = option_of(declared_, "rewind") == "true",
        .work_time = std::stoll(option_of(declared_, "work.ms")) * 1ms,
        .consumer = consumer_,
        .producer = producer_,
        .database = find_in(ledger_.databases, declared_.database),
        .outbox = option_of(declared_, "outbox") == "true",
        .tolerates_poison = option_of(declared_, "errors.tolerance") == "all",
        .dead_letters = option_of(declared_, dead_letters_option)};
    if (!declared_.service.empty()) {
      options.payments = {.caller = name_,
                          .service = declared_.service,
                          .address = stage_.expose(declared_.service),
                          .key = choice_of<PaymentClient::Key>(declared_, "idempotency.key"),
                          .timeout = options.producer.millis("request.timeout.ms")};
    }
    return std::make_unique<Processor>(host_->runtime(), *this, options);
  }

  [[nodiscard]] std::unique_ptr<Application> make_job() {
    const auto make_sink = [this] {
      if (!declared_.database.empty()) {
        const DatabaseClient database(host_->runtime(), ledger_.databases.at(declared_.database));
        return make_database_sink(database, name_, option_of(declared_, "prepare") == "true");
      }
      if (option_of(declared_, "sink") == "file") return make_file_sink(disk_, declared_.output);
      return make_kafka_sink(host_->runtime(), producer_);
    };
    const Job::Options options{
        .input = declared_.input,
        .partitions =
            std::max<std::int32_t>(ledger_.observer.partitions(declared_.input).size(), 1),
        .output = declared_.output,
        .consumer = consumer_,
        .make_sink = make_sink,
        .interval = std::stoll(option_of(declared_, "checkpoint.interval.ms")) * 1ms};
    return std::make_unique<Job>(host_->runtime(), *this, disk_, options);
  }

  // A reset moves a consumer's position, and may bring no record. An idle processor will not come
  // back to what lies behind it, whoever committed those offsets.
  void note_positions() {
    const Positions positions = application_->positions();
    if (declared_.role == Role::consumer) {
      for (const auto& [name, offset] : positions) ledger_.read[name_].reach(name, offset, false);
    } else if (!application_->busy() && !application_->stopped()) {
      note_progress(positions);
    }
  }

  // The runner sees the pause, and applies the fault before any time has passed.
  void reach(Point point, const std::string& value, Task next,
             std::source_location where) override {
    const std::shared_ptr<action::FaultAtPoint> fault = freeze_at_.lock();
    if (!fault || fault->point != point) return next();
    if (!fault->label.empty() && fault->label != value) return next();
    host_->runtime().events.emit(PointReached{enum_word(point), value}, where);
    host_->pause();
    host_->post(std::move(next));
  }

  bool is_poison(const ConsumerRecord& record) const override {
    return poison_.contains(label_of(record));
  }

  void note_read(const ConsumerRecord& record) override {
    if (!declared_.is_application()) {
      ledger_.read[name_].reach(record.partition, record.offset, true);
    }
    ledger_.note_read(name_, record);
  }

  void note_rebalance(bool given, const std::vector<TopicPartition>& partitions) override {
    ConsumedRecords& reader = ledger_.read[name_];
    if (given) ++reader.rebalances;
    for (const TopicPartition& partition : partitions) reader.assigned.erase(partition);
    if (given) reader.assigned.insert(partitions.begin(), partitions.end());
  }

  void note_error(ErrorCode error) override { ledger_.last_error[name_] = error; }

  void note_progress(const Positions& positions) override {
    for (const auto& [name, offset] : positions) ledger_.flows[name_].done[name] = offset;
  }

  Settings producer_ = settings_for(Scope::producer);
  Settings consumer_ = settings_for(Scope::consumer);
  Disk& disk_ = ledger_.disks[name_];
  std::weak_ptr<action::FaultAtPoint> freeze_at_;
  std::set<std::string> poison_;
  std::unique_ptr<Application> application_;
  Timer note_timer_{stage_.clock()};
};

}  // namespace minikafka
