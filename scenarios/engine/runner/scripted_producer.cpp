#include "scenarios/engine/runner/scripted_producer.h"

namespace minikafka {

void ScriptedProducer::create() {
  core_ = std::make_unique<ProducerCore>(
      host_->runtime(), client_settings(Scope::producer, name_, settings_, stage_));
  if (transactional()) initialize([] {});
}

void ScriptedProducer::destroy() {
  waiting_.clear();
  streams_.clear();
  core_.reset();
  transaction_.reset();
  awaited_ = 0;
  calling_ = initialized_ = false;
}

void ScriptedProducer::send(const action::Send& line) {
  waiting_.emplace_back(line);
  take_turns();
}

void ScriptedProducer::transact(Call call) {
  waiting_.emplace_back(call);
  take_turns();
}

void ScriptedProducer::resume() {
  ScriptedClient::resume();
  take_turns();
}

void ScriptedProducer::take_turns() {
  while (!waiting_.empty() && !calling_ && !host_->paused()) {
    if (std::holds_alternative<Call>(waiting_.front()) && !streams_.empty()) return;
    const auto next = std::move(waiting_.front());
    waiting_.pop_front();
    std::visit([this](const auto& line) { carry_out(line); }, next);
  }
}

void ScriptedProducer::carry_out(const action::Send& line) {
  if (line.every > 0us) {
    return continue_stream(streams_.emplace(streams_.end(), line, host_->runtime().clock));
  }
  for (const std::string& label : line.labels) hand_over(line, label);
}

void ScriptedProducer::carry_out(Call call) {
  // If no coordinator answered when the producer started, it tries again now.
  if (call == Call::begin) return initialized_ ? begin() : initialize([this] { begin(); });

  const auto on_result = [this, call](TransactionResult result) {
    const Ending wanted = call == Call::commit ? Ending::committed : Ending::aborted;
    if (transaction_) {
      transaction_->told = result.error == ErrorCode::none ? wanted : Ending::failed;
    }
    if (succeeded(result)) transaction_.reset();
    calling_ = false;
    take_turns();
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
    take_turns();
  });
}

void ScriptedProducer::begin() {
  if (succeeded(core_->begin_transaction())) transaction_ = std::make_shared<SentTransaction>();
}

bool ScriptedProducer::succeeded(TransactionResult result) {
  if (result.error != ErrorCode::none) ledger_.last_error[name_] = result.error;
  return result.error == ErrorCode::none;
}

void ScriptedProducer::continue_stream(std::list<Stream>::iterator stream) {
  hand_over(stream->line, stream->line.labels[stream->next++]);
  if (stream->next == stream->line.labels.size()) {
    streams_.erase(stream);
    return;
  }
  stream->timer.start(stream->line.every, [this, stream] {
    continue_stream(stream);
    take_turns();
  });
}

void ScriptedProducer::hand_over(const action::Send& line, const std::string& label) {
  ++awaited_;
  // After a commit or an abort has failed, the producer refuses records. They are no part of it.
  const bool open = transaction_ && transaction_->told == Ending::open;
  OnDelivery note = ledger_.note_send(name_, line.topic, label, open ? transaction_ : nullptr);
  core_->send({.topic = line.topic, .key = line.key, .value = label, .partition = line.partition},
              [this, note = std::move(note)](const Delivery& delivery) {
                --awaited_;
                note(delivery);
              });
}

bool ScriptedProducer::has_lines_left() const {
  return calling_ || !waiting_.empty() || !streams_.empty();
}

Duration ScriptedProducer::work_left() const {
  Duration left{};
  for (const Stream& stream : streams_) {
    const auto records = static_cast<std::int64_t>(stream.line.labels.size() - stream.next);
    left = std::max(left, stream.line.every * records);
  }
  for (const auto& line : waiting_) {
    if (const auto* send = std::get_if<action::Send>(&line)) {
      left += send->every * std::ssize(send->labels);
    }
  }
  return left;
}

}  // namespace minikafka
