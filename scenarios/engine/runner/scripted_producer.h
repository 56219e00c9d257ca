// A script's producer. Like the one thread of an application, it carries out its lines in turn:
// what follows `commit p &` waits until that commit has an outcome.
#pragma once

#include "scenarios/engine/runner/clients.h"

namespace minikafka {

class ScriptedProducer final : public ScriptedClient {
 public:
  enum class Call : std::uint8_t { begin, commit, abort };
  using Work = std::variant<action::Send, Call>;

  using ScriptedClient::ScriptedClient;

  void add_line(Work line) {
    waiting_.push_back(std::move(line));
    run_waiting_lines();
  }

  void flush(Task on_flushed) { core_->flush(std::move(on_flushed)); }

  void resume() override {
    ScriptedClient::resume();
    run_waiting_lines();
  }

  void close(Task on_closed) override { core_->close(std::move(on_closed)); }
  [[nodiscard]] bool ready() const override { return transactional() ? !calling_ : core_->ready(); }
  [[nodiscard]] Activity activity() const override { return {has_lines_left() || awaited_ > 0}; }
  [[nodiscard]] Obstacles obstacles() const override {
    return calling_ || awaited_ > 0 ? core_->obstacles() : Obstacles();
  }

  [[nodiscard]] bool has_lines_left() const override {
    return calling_ || !waiting_.empty() || !paced_.empty();
  }

  [[nodiscard]] Duration work_left() const override {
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

 private:
  // A `send` with `every`, and how far it has come.
  struct PacedSend {
    PacedSend(action::Send sent, Clock& clock) : line(std::move(sent)), timer(clock) {}

    action::Send line;
    std::size_t next = 0;
    Timer timer;
  };

  void create() override {
    core_ = std::make_unique<ProducerCore>(host_->runtime(), settings_);
    if (transactional()) initialize([] {});
  }

  void destroy() override {
    waiting_.clear();
    paced_.clear();
    core_.reset();
    transaction_.reset();
    awaited_ = 0;
    calling_ = initialized_ = false;
  }

  [[nodiscard]] bool transactional() const { return settings_.is_given("transactional.id"); }

  // A call waits for paced sends to end, and every line waits for a call to have its outcome.
  void run_waiting_lines() {
    while (!waiting_.empty() && !calling_ && !host_->paused()) {
      if (std::holds_alternative<Call>(waiting_.front()) && !paced_.empty()) return;
      const auto next = std::move(waiting_.front());
      waiting_.pop_front();
      std::visit([this](const auto& line) { carry_out(line); }, next);
    }
  }

  void carry_out(const action::Send& line) {
    if (line.every > 0us) {
      return continue_paced(paced_.emplace(paced_.end(), line, host_->runtime().clock));
    }
    for (std::size_t i = 0; i < line.labels.size(); ++i) hand_over(line, i);
  }

  void carry_out(Call call) {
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
    call == Call::commit ? core_->commit_transaction(on_result)
                         : core_->abort_transaction(on_result);
  }

  void initialize(Task then) {
    calling_ = true;
    core_->init_transactions([this, then = std::move(then)](TransactionResult result) {
      initialized_ = succeeded(result);
      if (initialized_) then();
      calling_ = false;
      run_waiting_lines();
    });
  }

  void begin() {
    if (succeeded(core_->begin_transaction())) transaction_ = std::make_shared<SentTransaction>();
  }

  bool succeeded(TransactionResult result) {
    if (result.error != ErrorCode::none) ledger_.last_error[name_] = result.error;
    return result.error == ErrorCode::none;
  }

  void hand_over(const action::Send& line, std::size_t place) {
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

  void hand_over(const ProducerRecord& record, int resends) {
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

  void continue_paced(std::list<PacedSend>::iterator paced) {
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

  Settings settings_ = settings_for(Scope::producer);
  std::unique_ptr<ProducerCore> core_;
  std::deque<Work> waiting_;
  std::list<PacedSend> paced_;
  std::int64_t awaited_ = 0;
  bool calling_ = false;
  bool initialized_ = false;
  std::shared_ptr<SentTransaction> transaction_;  // The open one.
};

}  // namespace minikafka
