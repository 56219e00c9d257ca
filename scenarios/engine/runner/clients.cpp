#include "scenarios/engine/runner/clients.h"

#include "common/base/text.h"

namespace minikafka {

Settings client_settings(const action::AddClient& declared, const Stage& stage) {
  std::vector<std::string> servers;
  for (const Address& address : stage.bootstrap_servers()) servers.push_back(address.text());
  Settings settings(declared.kind, declared.settings);
  settings.set("bootstrap.servers", join(servers, ","));
  settings.set("client.id", declared.name);
  return settings;
}

Stage::State ScriptedClient::state() const {
  if (!host_) return Stage::State::down;
  return host_->paused() ? Stage::State::paused : Stage::State::running;
}

void ScriptedClient::start() {
  host_ = stage_.make_host(declared_.name);
  ledger_.last_error.try_emplace(declared_.name, ErrorCode::none);
  create();
}

void ScriptedClient::crash() {
  destroy();
  host_.reset();
}

void ScriptedProducer::create() {
  core_ = std::make_unique<ProducerCore>(host_->runtime(), client_settings(declared_, stage_));
}

void ScriptedProducer::destroy() {
  streams_.clear();
  sent_while_paused_.clear();
  core_.reset();
  awaited_ = 0;
}

void ScriptedProducer::send(const action::Send& line) {
  if (host_->paused()) {
    sent_while_paused_.push_back(line);
  } else if (line.every > 0us) {
    continue_stream(streams_.emplace(streams_.end(), line, host_->runtime().clock));
  } else {
    for (const std::string& label : line.labels) hand_over(line, label);
  }
}

void ScriptedProducer::resume() {
  ScriptedClient::resume();
  for (const action::Send& line : std::exchange(sent_while_paused_, {})) send(line);
}

void ScriptedProducer::continue_stream(std::list<Stream>::iterator stream) {
  hand_over(stream->line, stream->line.labels[stream->next++]);
  if (stream->next == stream->line.labels.size()) {
    streams_.erase(stream);
  } else {
    stream->timer.start(stream->line.every, [this, stream] { continue_stream(stream); });
  }
}

void ScriptedProducer::hand_over(const action::Send& line, const std::string& label) {
  ++awaited_;
  OnDelivery note = ledger_.note_send(declared_.name, line.topic, label);
  core_->send({.topic = line.topic, .key = line.key, .value = label, .partition = line.partition},
              [this, note = std::move(note)](const Delivery& delivery) {
                --awaited_;
                note(delivery);
              });
}

bool ScriptedProducer::at_rest(Observer& /*observer*/) const {
  return streams_.empty() && awaited_ == 0;
}

Duration ScriptedProducer::work_left() const {
  Duration longest{};
  for (const Stream& stream : streams_) {
    const auto left = static_cast<std::int64_t>(stream.line.labels.size() - stream.next);
    longest = std::max(longest, stream.line.every * left);
  }
  return longest;
}

void ScriptedConsumer::create() {
  Settings settings = client_settings(declared_, stage_);
  if (!settings.is_given("auto.offset.reset")) settings.set("auto.offset.reset", "earliest");
  ledger_.read[declared_.name].topic = declared_.topic;
  failing_ = false;
  core_ = std::make_unique<ConsumerCore>(host_->runtime(), settings);
  core_->on_available([this] { poll(); });
  core_->assign_topic(declared_.topic);
}

void ScriptedConsumer::poll() {
  const Result<std::vector<ConsumerRecord>> records = core_->poll();
  if (!records) {
    failing_ = true;
    ledger_.last_error[declared_.name] = records.error();
    return;
  }
  for (const ConsumerRecord& record : *records) {
    failing_ = false;
    ledger_.read[declared_.name].records.add(
        {Offset(record.offset), LeaderEpoch{}, record.value.value_or("null")});
  }
}

bool ScriptedConsumer::at_rest(Observer& observer) const {
  return failing_ || std::ranges::all_of(observer.partitions(), [&](const TopicPartition& name) {
           if (name.topic != declared_.topic) return true;
           const std::optional<BrokerBelief> leader = observer.ask_leader(name);
           if (!leader) return true;
           // Beyond the leader's log, it has yet to notice a truncation.
           const Offset position = core_->position(name);
           return leader->high_watermark <= position &&
                  position <= observer.log(name, leader->leader).end();
         });
}

}  // namespace minikafka
