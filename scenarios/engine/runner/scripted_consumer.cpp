#include "scenarios/engine/runner/scripted_consumer.h"

namespace minikafka {

ScriptedConsumer::ScriptedConsumer(const action::AddClient& declared, Stage& stage, Ledger& ledger)
    : ScriptedClient(declared.name, stage, ledger),
      topic_(declared.topic),
      settings_(declared.settings) {
  settings_.try_emplace("auto.offset.reset", "earliest");
  ledger_.read[name_].topic = topic_;
}

void ScriptedConsumer::create() {
  failing_ = false;
  joining_ = in_group();
  core_ = std::make_unique<ConsumerCore>(
      host_->runtime(), client_settings(Scope::consumer, name_, settings_, stage_));
  core_->on_available([this] { poll(); });
  if (!in_group()) return core_->assign_topic(topic_);
  core_->subscribe({topic_}, {.on_assigned = [this](const auto&) { joining_ = failing_ = false; },
                              .on_revoked = [this](const auto&) { joining_ = true; }});
}

void ScriptedConsumer::poll() {
  const Result<std::vector<ConsumerRecord>> records = core_->poll();
  if (!records) {
    failing_ = true;
    ledger_.last_error[name_] = records.error();
    return;
  }
  for (const ConsumerRecord& record : *records) {
    failing_ = false;
    ledger_.read[name_].records.add(
        {Offset(record.offset), LeaderEpoch{}, record.value.value_or("null")});
  }
}

bool ScriptedConsumer::ready() const {
  if (failing_ || joining_) return failing_;
  // A group may have more members than partitions.
  return core_->ready() || (in_group() && core_->assignment().empty());
}

Activity ScriptedConsumer::activity() const {
  if (failing_) return {};
  Activity activity{.busy = joining_};
  activity.reads(topic_, settings_, core_->positions());
  return activity;
}

}  // namespace minikafka
