#include "scenarios/engine/runner/clients.h"

#include "common/base/text.h"

namespace minikafka {

Settings client_settings(Scope scope, const NodeName& name, const KeyValues& given,
                         const Stage& stage) {
  std::vector<std::string> servers;
  for (const Address& address : stage.bootstrap_servers()) servers.push_back(address.text());
  Settings settings(scope, given);
  settings.set("bootstrap.servers", join(servers, ","));
  settings.set("client.id", name);
  return settings;
}

void Activity::reads(std::string from, const KeyValues& settings, Positions reached) {
  topic = std::move(from);
  positions = std::move(reached);
  const Settings consumer(Scope::consumer, settings);
  committed_only = consumer.text("isolation.level") == "read_committed";
  group = consumer.text("group.id");
  if (!group.empty()) needs.push_back(offsets_topic_name);
}

Stage::State ScriptedClient::state() const {
  if (!host_) return Stage::State::down;
  return host_->paused() ? Stage::State::paused : Stage::State::running;
}

void ScriptedClient::start() {
  host_ = stage_.make_host(name_);
  ledger_.last_error.try_emplace(name_, ErrorCode::none);
  ++ledger_.lives[name_];
  create();
}

void ScriptedClient::crash() {
  destroy();
  host_.reset();
}

}  // namespace minikafka
