#include "scenarios/engine/runner/clients.h"

#include "scenarios/engine/apps/job.h"
#include "scenarios/engine/apps/payment_service.h"
#include "scenarios/engine/apps/plain_consumer.h"
#include "scenarios/engine/apps/processor.h"
#include "scenarios/engine/script/configure.h"

namespace minikafka {

std::string bootstrap_text(const Stage& stage) {
  return join(transformed(stage.bootstrap_servers(), &Address::text), ",");
}

Settings client_settings(Scope scope, const NodeName& name, const KeyValues& given,
                         const Stage& stage) {
  Settings settings(scope, given);
  settings.set("bootstrap.servers", bootstrap_text(stage));
  settings.set("client.id", name);
  return settings;
}

ScriptedClient::ScriptedClient(action::AddClient declared, Stage& stage, Ledger& ledger)
    : declared_(std::move(declared)), stage_(stage), ledger_(ledger) {
  if (declared_.role == Role::service) ledger_.services.insert(name_);
  if (declared_.input.empty()) return;
  ledger_.read[name_].topics = {declared_.input};
  ledger_.read[name_].group = client_settings_of(declared_, Scope::consumer)["group.id"];
  if (!declared_.is_application()) return;
  ledger_.flows[name_] = {declared_.input, declared_.output, declared_.service, declared_.database};
}

Settings ScriptedClient::settings_for(Scope scope) const {
  return client_settings(scope, name_, client_settings_of(declared_, scope), stage_);
}

NodeState ScriptedClient::state() const {
  if (!host_) return NodeState::down;
  return host_->paused() ? NodeState::paused : NodeState::running;
}

void ScriptedClient::start() {
  host_ = stage_.make_host(name_);
  ledger_.last_error.try_emplace(name_, ErrorCode::none);
  ++ledger_.starts[name_];
  was_stopped = false;
  create();
  obstacle_timer_.repeat(1s, [this] { look_for_obstacles(); });
}

// The controller replaces a dead leader after nine seconds. Until then, to wait is normal.
void ScriptedClient::look_for_obstacles() {
  constexpr int looks_of_patience = 11;
  const Obstacles now = host_->paused() ? Obstacles() : obstacles();
  std::erase_if(obstacles_, [&](const auto& seen) { return !now.contains(seen.first); });
  for (const std::string& why : now) {
    if (++obstacles_[why] == looks_of_patience) host_->runtime().events.emit(ClientStuck{why});
  }
}

void ScriptedClient::crash() {
  destroy();
  obstacle_timer_.cancel();
  obstacles_.clear();
  if (ledger_.read.contains(name_)) ledger_.read[name_].assigned.clear();
  host_.reset();
}

void ScriptedProducer::create() {
  core_ = std::make_unique<ProducerCore>(host_->runtime(), settings_);
  if (transactional()) initialize([] {});
}

void ScriptedProducer::destroy() {
  waiting_.clear();
  paced_.clear();
  core_.reset();
  transaction_.reset();
  awaited_ = 0;
  calling_ = initialized_ = false;
}

void ScriptedProducer::add_line(Work line) {
  waiting_.push_back(std::move(line));
  run_waiting_lines();
}

void ScriptedProducer::resume() {
  ScriptedClient::resume();
  run_waiting_lines();
}

// A call waits for paced sends to end, and every line waits for a call to have its outcome.
void ScriptedProducer::run_waiting_lines() {
  while (!waiting_.empty() && !calling_ && !host_->paused()) {
    if (std::holds_alternative<Call>(waiting_.front()) && !paced_.empty()) return;
    const auto next = std::move(waiting_.front());
    waiting_.pop_front();
    std::visit([this](const auto& line) { carry_out(line); }, next);
  }
}

void ScriptedProducer::carry_out(const action::Send& line) {
  if (line.every > 0us) {
    return continue_paced(paced_.emplace(paced_.end(), line, host_->runtime().clock));
  }
  for (std::size_t i = 0; i < line.labels.size(); ++i) hand_over(line, i);
}

void ScriptedProducer::carry_out(Call call) {
  // If no coordinator answered when the producer started, it tries again now.
  if (call == Call::begin) return initialized_ ? begin() : initialize([this] { begin(); });

  const auto on_result = [this, call](TransactionResult result) {
    const Ending wanted = call == Call::commit ? Ending::committed : Ending::aborted;
    if (transaction_) {
      transaction_->told = result.error == ErrorCode::none ? wanted : Ending::failed;
      transaction_->told_at = stage_.clock().now();
    }
    if (succeeded(result)) transaction_.reset();
    calling_ = false;
    run_waiting_lines();
  };
  calling_ = true;
  call == Call::commit ? core_->commit_transaction(on_result) : core_->abort_transaction(on_result);
}

void ScriptedProducer::initialize(Task then) {
  calling_ = true;
  core_->init_transactions([this, then = std::move(then)](TransactionResult result) {
    initialized_ = succeeded(result);
    if (initialized_) then();
    calling_ = false;
    run_waiting_lines();
  });
}

void ScriptedProducer::begin() {
  if (succeeded(core_->begin_transaction())) transaction_ = std::make_shared<SentTransaction>();
}

bool ScriptedProducer::succeeded(TransactionResult result) {
  if (result.error != ErrorCode::none) ledger_.last_error[name_] = result.error;
  return result.error == ErrorCode::none;
}

void ScriptedProducer::continue_paced(std::list<PacedSend>::iterator paced) {
  hand_over(paced->line, paced->next++);
  if (paced->next == paced->line.labels.size()) {
    paced_.erase(paced);
    return;
  }
  paced->timer.start(paced->line.every, [this, paced] {
    continue_paced(paced);
    run_waiting_lines();
  });
}

void ScriptedProducer::hand_over(const action::Send& line, std::size_t place) {
  ProducerRecord record{.topic = line.topic, .key = line.key, .partition = line.partition};
  if (line.keys > 0) record.key = fmt::format("k{}", place % line.keys);
  if (!line.tombstone) record.value = line.labels[place];
  const Timestamp now = line.from_now ? host_->runtime().clock.wall_time() : 0;
  if (line.timestamp) record.timestamp = now + *line.timestamp;
  // The value stays the label, by which the verdict knows the record.
  const auto bytes = std::ssize(record.key.value_or("") + record.value.value_or("") + "padding");
  if (line.size > bytes) record.headers = {{"padding", std::string(line.size - bytes, '.')}};
  hand_over(record, line.resends);
}

void ScriptedProducer::hand_over(const ProducerRecord& record, int resends) {
  ++awaited_;
  // After a commit or an abort has failed, the producer refuses records. They are no part of it.
  const bool open = transaction_ && transaction_->told == Ending::open;
  OnDelivery note = ledger_.note_send(name_, record, open ? transaction_ : nullptr);
  ProducerRecord shaped = record;
  if (ledger_.value_for && record.value) shaped.value = ledger_.value_for(*record.value);
  core_->send(shaped, [this, record, resends, note = std::move(note)](const Delivery& delivery) {
    --awaited_;
    note(delivery);
    if (delivery.error != ErrorCode::none && resends > 0) hand_over(record, resends - 1);
  });
}

bool ScriptedProducer::has_lines_left() const {
  return calling_ || !waiting_.empty() || !paced_.empty();
}

Duration ScriptedProducer::work_left() const {
  Duration left{};
  for (const PacedSend& paced : paced_) {
    const auto records = static_cast<std::int64_t>(paced.line.labels.size() - paced.next);
    left = std::max(left, paced.line.every * records);
  }
  for (const auto& line : waiting_) {
    if (const auto* send = std::get_if<action::Send>(&line)) {
      left += send->every * std::ssize(send->labels);
    }
  }
  return left;
}

void ScriptedApplication::create() {
  if (declared_.role == Role::job) {
    application_ = make_job();
  } else if (declared_.role == Role::service) {
    auto service = std::make_unique<PaymentService>(
        host_->runtime(), *this, disk_, choice_of<PaymentService::Dedupe>(declared_, "dedupe"));
    stage_.proxy().route(name_, service->address());
    application_ = std::move(service);
  } else {
    application_ =
        declared_.role == Role::processor
            ? make_processor()
            : std::make_unique<PlainConsumer>(host_->runtime(), *this, consumer_, declared_.input);
    host_->on_activity = [this] {
      if (!note_timer_.waiting()) note_timer_.start(100ms, [this] { note_positions(); });
    };
  }
}

// A reset moves a consumer's position, and may bring no record. An idle processor will not come
// back to what lies behind it, whoever committed those offsets.
void ScriptedApplication::note_positions() {
  const Positions positions = application_->positions();
  if (declared_.role == Role::consumer) {
    for (const auto& [name, offset] : positions) ledger_.read[name_].reach(name, offset, false);
  } else if (!application_->busy() && !application_->stopped()) {
    note_progress(positions);
  }
}

void ScriptedApplication::destroy() {
  application_.reset();
  note_timer_.cancel();
  if (declared_.role == Role::service) stage_.proxy().route(name_, std::nullopt);
}

DatabaseClient::Options ScriptedApplication::database_options() {
  Ledger::KeptDatabase& database = ledger_.databases.at(declared_.database);
  return {declared_.database, &database, database.upsert};
}

std::unique_ptr<Application> ScriptedApplication::make_processor() {
  Processor::Options options{.input = declared_.input,
                             .output = declared_.output,
                             .commit = choice_of<Processor::Commit>(declared_, "commit"),
                             .rewind = option_of(declared_, "rewind") == "true",
                             .work_time = std::stoll(option_of(declared_, "work.ms")) * 1ms,
                             .consumer = consumer_,
                             .producer = producer_,
                             .outbox = option_of(declared_, "outbox") == "true",
                             .tolerates_poison = option_of(declared_, "errors.tolerance") == "all",
                             .dead_letters = option_of(declared_, dead_letters_option)};
  if (!declared_.database.empty()) options.database = database_options();
  if (!declared_.service.empty()) {
    options.payments = {.caller = name_,
                        .service = declared_.service,
                        .address = stage_.expose(declared_.service),
                        .key = choice_of<PaymentClient::Key>(declared_, "idempotency.key"),
                        .timeout = options.producer.millis("request.timeout.ms")};
  }
  return std::make_unique<Processor>(host_->runtime(), *this, options);
}

std::unique_ptr<Application> ScriptedApplication::make_job() {
  const auto make_sink = [this] {
    if (!declared_.database.empty()) {
      const DatabaseClient database(host_->runtime(), database_options());
      return make_database_sink(database, name_, option_of(declared_, "prepare") == "true");
    }
    if (option_of(declared_, "sink") == "file") return make_file_sink(disk_, declared_.output);
    return make_kafka_sink(host_->runtime(), producer_);
  };
  const auto* input = stage_.decisions().topic(declared_.input);
  const Job::Options options{
      .input = declared_.input,
      .partitions = input != nullptr ? static_cast<std::int32_t>(input->partitions.size()) : 1,
      .output = declared_.output,
      .consumer = consumer_,
      .make_sink = make_sink,
      .interval = std::stoll(option_of(declared_, "checkpoint.interval.ms")) * 1ms};
  return std::make_unique<Job>(host_->runtime(), *this, disk_, options);
}

void ScriptedApplication::checkpoint() { dynamic_cast<Job&>(*application_).request_checkpoint(); }

Activity ScriptedApplication::activity() const {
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

// The runner sees the pause, and applies the fault before any time has passed.
void ScriptedApplication::reach(Point point, const std::string& value, Task next,
                                std::source_location where) {
  const std::shared_ptr<action::FaultAtPoint> fault = freeze_at_.lock();
  if (!fault || fault->point != point || !(fault->label.empty() || fault->label == value)) {
    return next();
  }
  host_->runtime().events.emit(PointReached{enum_word(point), value}, where);
  host_->pause();
  host_->post(std::move(next));
}

void ScriptedApplication::note_read(const ConsumerRecord& record) {
  if (!declared_.is_application()) ledger_.read[name_].reach(record.partition, record.offset, true);
  ledger_.note_read(name_, record);
}

void ScriptedApplication::note_rebalance(bool given,
                                         const std::vector<TopicPartition>& partitions) {
  ConsumedRecords& reader = ledger_.read[name_];
  if (given) ++reader.rebalances;
  for (const TopicPartition& partition : partitions) reader.assigned.erase(partition);
  if (given) reader.assigned.insert(partitions.begin(), partitions.end());
}

void ScriptedApplication::note_progress(const Positions& positions) {
  for (const auto& [partition, offset] : positions) ledger_.flows[name_].done[partition] = offset;
}

}  // namespace minikafka
