// Which changes of settings save a record, under all the faults of its script?
//
//   (1) Try each alone: the usual safe settings, each of the script's own settings back at its
//       default, each other choice of an application's options, and a group of its own for a
//       client.
//   (2) Try each of the script's variants, and shrink one that works.
//   (3) If nothing has worked, try the safe settings and the defaults all at once, and shrink that.
//
// A record that was harmed, by an anomaly, is saved when it has none, even if its producer is then
// told of a failure. Any other must get all the way through.
#include "scenarios/views/explain/explanation.h"

#include "client/producer/producer_config.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/search/smallest_part.h"

namespace minikafka {
namespace {

constexpr std::array safe_settings{"acks=all",
                                   "enable.idempotence=true",
                                   "min.insync.replicas=2",
                                   "unclean.leader.election.enable=false",
                                   "max.in.flight.requests.per.connection=1",
                                   "flush.messages=1",
                                   "auto.offset.reset=earliest",
                                   "isolation.level=read_committed",
                                   "commit=transaction",
                                   "idempotency.key=stable"};

// These may save one record, but give up a guarantee for others.
const KeyValues costs{
    {"commit=before", "a crash can then skip a record"},
    {"commit=auto", "a crash can then skip a record, or repeat it"},
    {"commit=after", "a crash can then repeat a record"},
    {"rewind=false", "a failure can then skip a record"},
    {"outbox=false", "a crash can then leave a row without its event"},
    {"prepare=false", "a crash can then repeat a row"},
    {"errors.tolerance=all", "a record that cannot be handled is then left out"},
    {"idempotency.key=none", "a retry can then charge twice"},
    {"idempotency.key=fresh", "a retry can then charge twice"},
    {"dedupe=apart", "a crash of the service can then charge twice"},
    {"acks=0", "an acknowledged record can then be lost"},
    {"acks=1", "an acknowledged record can then be lost"},
    {"min.insync.replicas=1", "an acknowledged record can then be lost"},
    {"unclean.leader.election.enable=true", "an acknowledged record can then be lost"},
    {"enable.idempotence=false", "a retry can then store a record twice"},
    {"retries=0", "any short fault then fails a record"},
    {"isolation.level=read_uncommitted", "aborted records are then read too"},
    {"auto.offset.reset=latest", "a consumer without an offset then skips records"}};

// Members of one group share the records. Those that do different work each need all of them.
Overrides own_groups(const Script& script) {
  Overrides changes;
  const auto clients = actions_in<action::AddClient>(script.lines);
  for (const action::AddClient* one : clients) {
    const std::string group = client_settings_of(*one, Scope::consumer)["group.id"];
    const auto shares_with = [&](const action::AddClient* other) {
      return other->settings.contains("group.id") && other->settings.at("group.id") == group &&
             (other->output != one->output || other->database != one->database);
    };
    if (std::ranges::any_of(clients, shares_with)) {
      changes.push_back({one->name, "group.id", one->name + "-alone"});
    }
  }
  return changes;
}

// A setting that only says how often a node looks can put a result off, but cannot prevent it.
bool only_postpones(const SettingInScript& setting) {
  if (setting.key == "metadata.max.age.ms") return true;
  return setting.scope == Scope::broker &&
         (setting.key.ends_with(".interval.ms") || setting.key.ends_with(".backoff.ms"));
}

// At most one value for each key, and only those that change something in this script.
Overrides safe_and_default_settings(const Script& script) {
  Overrides changes = transformed(safe_settings, parse_override);
  // Where a topic is replicated already, this would only move its replicas away from the faults.
  const bool is_replicated =
      std::ranges::any_of(actions_in<action::CreateTopic>(script.lines), [](const auto* topic) {
        return topic->replicas.size() > 1 || topic->replication_factor > 1;
      });
  if (!is_replicated) changes.push_back(parse_override("replication.factor=3"));
  if (std::ranges::any_of(actions_in<action::Send>(script.lines),
                          [](auto* send) { return send->timestamp.has_value(); })) {
    changes.push_back(parse_override("message.timestamp.type=LogAppendTime"));
  }
  for (const SettingInScript& setting : settings_in_script(script)) {
    if (any_has(changes, &Override::key, setting.key) || only_postpones(setting)) continue;
    if (setting.key == "work.ms") continue;  // It is a fact, and nobody's choice.
    changes.push_back(
        {"", setting.key, setting.key == "max.poll.records" ? "1" : setting.by_default});
  }
  return filtered(changes, [&](const Override& change) { return would_change(script, change); });
}

std::map<NodeName, bool> idempotence_in(const Script& script) {
  std::map<NodeName, bool> by_client;
  for (const action::AddClient* client : actions_in<action::AddClient>(script.lines)) {
    const Settings settings(Scope::producer, client_settings_of(*client, Scope::producer));
    by_client[client->name] = ProducerConfig(settings).idempotent;
  }
  return by_client;
}

// Idempotence is on unless acks or retries rule it out. So a change of those can switch it too.
Texts side_effects_of(const Overrides& settings, Script script) {
  if (any_has(settings, &Override::key, "enable.idempotence")) return {};
  const std::map<NodeName, bool> before = idempotence_in(script);
  apply_overrides(script.lines, settings);
  Texts effects;
  for (const auto& [client, is_on] : idempotence_in(script)) {
    if (is_on == before.at(client)) continue;
    effects.push_back(fmt::format("turns idempotence {} for {}", is_on ? "on" : "off", client));
  }
  return effects;
}

struct RepairSearch {
  Experiments& experiments;
  const RecordVerdict& record;
  std::map<std::string, std::optional<Repair>> outcomes;
  Repairs repairs;

  Repairs run() {
    const Script& script = experiments.run.script;
    const Overrides safe = safe_and_default_settings(script);
    for (const Override& change : safe) keep_if_it_saves({change});  // (1)
    for (const SettingInScript& setting : settings_in_script(script)) {
      for (const std::string& choice : setting.choices) {
        if (choice != setting.value) keep_if_it_saves({{"", setting.key, choice}});
      }
    }
    for (const Override& change : own_groups(script)) keep_if_it_saves({change});
    for (const action::Variant& variant : script.variants) {  // (2)
      if (variant.name != script.variant) keep_if_it_saves(variant.overrides);
    }
    if (repairs.found.empty()) keep_if_it_saves(safe);  // (3)
    std::ranges::stable_sort(repairs.found, {}, [](const Repair& repair) {
      return std::tuple(has_trouble(repair.record), !repair.harms.empty(), repair.costs.size(),
                        repair.settings.size());
    });
    // The same settings with other values, or for another client, are no other repair.
    std::set<std::set<std::string>> offered;
    for (Repair& repair : std::exchange(repairs.found, {})) {
      const Texts keys = transformed(repair.settings, &Override::key);
      if (offered.emplace(keys.begin(), keys.end()).second) repairs.found.push_back(repair);
    }
    return repairs;
  }

  void keep_if_it_saves(const Overrides& settings) {
    if (!saved_by(settings)) return;
    const Overrides least = searching::smallest_part(
        settings, [&](const Overrides& part) { return saved_by(part).has_value(); });
    repairs.found.push_back(*saved_by(least));
  }

  // Nothing unless these settings save the record. Each set of settings is played once.
  const std::optional<Repair>& saved_by(const Overrides& settings) {
    const auto [known, is_new] = outcomes.try_emplace(overrides_text(settings));
    try {
      if (is_new && !settings.empty()) known->second = try_out(settings);
    } catch (const InputError&) {
      known->second.reset();  // Kafka or the script does not allow these together.
    }
    return known->second;
  }

  // Under other settings, a `wait until` may give up. So two plays count: the one that went on to
  // the end must save the record, and the one that `run --set` shows must agree with it.
  std::optional<Repair> try_out(const Overrides& settings) {
    const std::vector<Rerun> reruns = experiments.with_settings(settings);
    const Rerun& as_run = reruns.front();
    const Rerun& to_the_end = reruns.back();
    ++repairs.tried;
    if (!is_saved_in(to_the_end) || !meets_all_faults(to_the_end)) return std::nullopt;
    if (!is_saved_in(as_run) || !fares_the_same(*as_run.find(record), *to_the_end.find(record))) {
      if (settings.size() == 1) repairs.unfinished.emplace_back(settings[0], as_run.stopped_at);
      return std::nullopt;
    }
    Repair repair{settings, *as_run.find(record),
                  side_effects_of(settings, experiments.run.script)};
    for (const Override& one : settings) {
      const std::string cost = cost_of(one.key + "=" + one.value);
      if (!cost.empty()) repair.costs.push_back(cost);
    }
    const Rerun& before = experiments.with_only(experiments.faults);
    std::ranges::set_difference(as_run.harmed, before.harmed, std::back_inserter(repair.harms));
    return repair;
  }

  [[nodiscard]] bool is_saved_in(const Rerun& rerun) const {
    const RecordVerdict* again = rerun.find(record);
    if (again == nullptr) return false;
    // A record that was harmed need only be unharmed. Any other must get all the way through.
    return record.went_wrong() ? !again->went_wrong() : !has_trouble(*again);
  }

  // Settings that only make the script give up before a fault have saved nothing.
  [[nodiscard]] bool meets_all_faults(const Rerun& rerun) const {
    const LineNumbers& faults = experiments.faults;
    return rerun.stopped_at == 0 || rerun.stopped_at == experiments.run.stopped_at ||
           faults.empty() || rerun.stopped_at > faults.back();
  }
};

}  // namespace

std::string cost_of(const std::string& setting) { return value_in(costs, setting); }

Repairs find_repairs(Experiments& experiments, const RecordVerdict& record) {
  return has_trouble(record) ? RepairSearch{experiments, record}.run() : Repairs{};
}

}  // namespace minikafka
