#include "scenarios/engine/runner/scripted_application.h"

#include "scenarios/engine/apps/application_events.h"
#include "scenarios/engine/apps/job.h"
#include "scenarios/engine/apps/payment_service.h"
#include "scenarios/engine/apps/processor.h"
#include "scenarios/engine/script/application_settings.h"

namespace minikafka {

ScriptedApplication::ScriptedApplication(action::AddApplication declared, Stage& stage,
                                         Ledger& ledger)
    : ScriptedClient(declared.name, stage, ledger),
      declared_(std::move(declared)),
      disk_(ledger.disks[name_]) {
  if (declared_.role == Role::service) {
    ledger_.services.insert(name_);
  } else {
    ledger_.read[name_].topic = declared_.input;
    ledger_.flows[name_] = {declared_.input, declared_.output, declared_.service};
  }
}

void ScriptedApplication::create() {
  application_ = declared_.role == Role::processor ? make_processor()
                 : declared_.role == Role::job     ? make_job()
                                                   : make_service();
  if (declared_.role != Role::processor) return;
  // An idle processor will not come back to what lies behind it, whoever committed those offsets.
  glance_.emplace(host_->runtime().clock).repeat(100ms, [this] {
    if (!application_->busy()) note_progress(application_->positions().value_or(Positions()));
  });
}

void ScriptedApplication::destroy() {
  glance_.reset();
  application_.reset();
  if (declared_.role == Role::service) stage_.route(name_, std::nullopt);
}

Settings ScriptedApplication::settings_for(Scope scope) const {
  return client_settings(scope, name_, client_settings_of(declared_, scope), stage_);
}

std::unique_ptr<Application> ScriptedApplication::make_processor() {
  using Commit = Processor::Commit;
  using Key = PaymentClient::Key;
  const std::string commit = option_of(declared_, "commit");
  const std::string key = option_of(declared_, "idempotency.key");
  Processor::Options options{.input = declared_.input,
                             .output = declared_.output,
                             .commit = commit == "before"  ? Commit::before
                                       : commit == "after" ? Commit::after
                                                           : Commit::transaction,
                             .rewind = option_of(declared_, "rewind") == "true",
                             .consumer = settings_for(Scope::consumer),
                             .producer = settings_for(Scope::producer)};
  if (!declared_.service.empty()) {
    options.payments = {.caller = name_,
                        .service = declared_.service,
                        .address = stage_.expose(declared_.service),
                        .key = key == "stable"  ? Key::stable
                               : key == "fresh" ? Key::fresh
                                                : Key::none,
                        .timeout = options.producer.millis("request.timeout.ms")};
  }
  return std::make_unique<Processor>(host_->runtime(), static_cast<Witness&>(*this), options);
}

std::unique_ptr<Application> ScriptedApplication::make_job() {
  const auto make_sink = [this] {
    if (option_of(declared_, "sink") == "file") return make_file_sink(disk_, declared_.output);
    return make_kafka_sink(host_->runtime(), settings_for(Scope::producer));
  };
  const auto* input = stage_.decisions().topic(declared_.input);
  const Job::Options options{
      .input = declared_.input,
      .partitions = input != nullptr ? static_cast<std::int32_t>(input->partitions.size()) : 1,
      .output = declared_.output,
      .consumer = settings_for(Scope::consumer),
      .make_sink = make_sink,
      .interval = std::stoll(option_of(declared_, "checkpoint.interval.ms")) * 1ms};
  return std::make_unique<Job>(host_->runtime(), static_cast<Witness&>(*this), disk_, options);
}

std::unique_ptr<Application> ScriptedApplication::make_service() {
  using Dedupe = PaymentService::Dedupe;
  auto service = std::make_unique<PaymentService>(
      host_->runtime(), static_cast<Witness&>(*this), disk_,
      option_of(declared_, "dedupe") == "apart" ? Dedupe::apart : Dedupe::together);
  stage_.route(name_, service->address());
  return service;
}

void ScriptedApplication::checkpoint() { dynamic_cast<Job&>(*application_).request_checkpoint(); }

Activity ScriptedApplication::activity() const {
  const std::optional<Positions> positions = application_->positions();
  if (!positions) return {};
  Activity activity{.busy = application_->busy(), .service = declared_.service};
  activity.reads(declared_.input, client_settings_of(declared_, Scope::consumer), *positions);
  if (option_of(declared_, "sink") != "file") activity.needs.push_back(declared_.output);
  if (client_settings_of(declared_, Scope::producer).contains("transactional.id")) {
    activity.needs.push_back(transactions_topic_name);
  }
  return activity;
}

void ScriptedApplication::reach(Point point, const std::string& value, Task next,
                                std::source_location where) {
  if (!trap_ || trap_->point != point || !(trap_->label.empty() || trap_->label == value)) {
    return next();
  }
  host_->runtime().events.emit(PointReached{point_word(point), value}, where);
  host_->pause();
  host_->runtime().clock.schedule(0us, std::move(next));
}

void ScriptedApplication::note_read(const ConsumerRecord& record) {
  ledger_.read[name_].records.add({Offset(record.offset), LeaderEpoch{}, value_of(record)});
}

void ScriptedApplication::note_progress(const Positions& positions) {
  for (const auto& [partition, offset] : positions) ledger_.flows[name_].done[partition] = offset;
}

}  // namespace minikafka
