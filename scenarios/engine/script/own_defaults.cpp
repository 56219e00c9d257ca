
#include "common/settings/small_cluster.h"
#include "scenarios/engine/script/configure.h"

namespace minikafka {
namespace {

// What a client is made with, beyond what its line gives and what Kafka would. Names, such as a
// processor's group.id, are left out.
Texts own_defaults(Scope scope, const KeyValues& used, const KeyValues& given) {
  Texts texts;
  for (const auto& [key, value] : used) {
    const Setting& setting = *find_setting(scope, key);
    if (given.contains(key) || setting.values.kind == Setting::Values::Kind::text) continue;
    if (value != setting.default_value) texts.push_back(fmt::format("{}={}", key, value));
  }
  return texts;
}

// The same for brokers, but only of the settings that begin with one of `prefixes`. A user's
// program may have a use for any.
Texts own_defaults(const action::Launch& launch, bool for_program,
                   const std::set<std::string>& prefixes) {
  KeyValues used = broker_settings_of(launch, for_program);
  // In these two, the table of settings itself differs from Kafka, which has 50.
  for (const char* name :
       {"offsets.topic.num.partitions", "transaction.state.log.num.partitions"}) {
    used.try_emplace(name, Settings(Scope::broker).text(name));
  }
  Texts texts;
  for (const auto& [key, value] : used) {
    const auto begins_it = [&](const std::string& start) { return key.starts_with(start); };
    const bool is_used = for_program || std::ranges::any_of(prefixes, begins_it);
    if (is_used && !launch.settings.contains(key)) texts.push_back(key + "=" + value);
  }
  return texts;
}

}  // namespace

KeyValues broker_settings_of(const action::Launch& launch, bool for_program) {
  KeyValues values = fitted_to_brokers(launch.brokers, launch.settings);
  if (!for_program) return values;
  values.insert({{"default.replication.factor", std::to_string(std::min(launch.brokers, 3))},
                 {"min.insync.replicas", std::to_string(std::min(launch.brokers, 2))},
                 {"offsets.topic.num.partitions", "1"},
                 {"transaction.state.log.num.partitions", "1"},
                 {"broker.session.timeout.ms", "3000"},
                 {"broker.heartbeat.interval.ms", "250"},
                 {"group.initial.rebalance.delay.ms", "0"},
                 {"transaction.abort.timed.out.transaction.cleanup.interval.ms", "1000"}});
  return values;
}

std::string own_defaults_text(const Script& script) {
  std::map<Texts, Texts> owners;          // Of each list of defaults, so that it is told once.
  std::set<std::string> internal_topics;  // Those in use, as their settings begin.
  for (const action::AddClient* client : actions_in<action::AddClient>(script.lines)) {
    for (const Scope scope : {Scope::producer, Scope::consumer}) {
      const KeyValues used = client_settings_of(*client, scope);
      owners[own_defaults(scope, used, client->settings)].push_back(client->name);
      if (used.contains("group.id")) internal_topics.insert("offsets.topic.");
      if (used.contains("transactional.id")) internal_topics.insert("transaction.state.log.");
    }
  }

  Texts parts;
  for (const auto& [defaults, names] : owners) {
    if (!defaults.empty()) parts.push_back(join(defaults, " ") + " for " + join(names, ", "));
  }
  for (const action::Launch* launch : actions_in<action::Launch>(script.lines)) {
    const Texts defaults = own_defaults(*launch, program_in(script) != nullptr, internal_topics);
    if (!defaults.empty()) parts.push_back(join(defaults, " ") + " for the brokers");
  }
  return parts.empty() ? "" : "Defaults that are not Kafka's: " + join(parts, "; ") + ".";
}

}  // namespace minikafka
