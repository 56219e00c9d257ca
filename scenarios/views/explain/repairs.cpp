#include "scenarios/views/explain/repairs.h"

#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/search/schedule.h"
#include "scenarios/engine/search/smallest_part.h"

namespace minikafka {
namespace {

using Overrides = std::vector<Override>;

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
  for (const SettingInScript& setting : settings_in_script(script)) {
    if (any_has(changes, &Override::key, setting.key) || only_postpones(setting)) continue;
    changes.push_back({"", setting.key, setting.by_default});
  }
  return filtered(changes, [&](const Override& change) { return would_change(script, change); });
}

class RepairSearch {
 public:
  RepairSearch(Experiments& experiments, const RecordVerdict& record)
      : experiments_(experiments), record_(record) {}

  Repairs run() {
    const Script& script = experiments_.run().script;
    const Overrides safe = safe_and_default_settings(script);
    for (const Override& change : safe) keep_if_it_saves({change});  // (1)
    for (const SettingInScript& setting : settings_in_script(script)) {
      for (const std::string& choice : setting.choices) {
        if (choice != setting.value) keep_if_it_saves({{"", setting.key, choice}});
      }
    }
    for (const action::Variant& variant : script.variants) {  // (2)
      if (variant.name != script.variant) keep_if_it_saves(variant.overrides);
    }
    if (repairs_.found.empty()) keep_if_it_saves(safe);  // (3)
    std::ranges::stable_sort(repairs_.found, {}, [](const Repair& repair) {
      return std::tuple(has_trouble(repair.record), !repair.harms.empty(), repair.settings.size());
    });
    return repairs_;
  }

 private:
  void keep_if_it_saves(const Overrides& settings) {
    if (!saved_by(settings)) return;
    const Overrides least = searching::smallest_part(
        settings, [&](const Overrides& part) { return saved_by(part).has_value(); });
    // The same for one client or topic is no other repair.
    std::set<std::string> values;
    for (const Override& setting : least) values.insert(setting.key + "=" + setting.value);
    if (kept_.insert(values).second) repairs_.found.push_back(*saved_by(least));
  }

  // Nothing unless these settings save the record. Each set of settings is played once.
  const std::optional<Repair>& saved_by(const Overrides& settings) {
    const auto [known, is_new] = outcomes_.try_emplace(overrides_text(settings));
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
    const std::vector<Rerun> reruns = experiments_.with_settings(settings);
    const Rerun& as_run = reruns.front();
    const Rerun& to_the_end = reruns.back();
    ++repairs_.tried;
    if (!is_saved_in(to_the_end) || !meets_all_faults(to_the_end)) return std::nullopt;
    if (!is_saved_in(as_run) || !fares_the_same(*as_run.find(record_), *to_the_end.find(record_))) {
      if (settings.size() == 1) repairs_.unfinished.emplace_back(settings[0], as_run.stopped_at);
      return std::nullopt;
    }
    Repair repair{settings, *as_run.find(record_)};
    const Rerun& before = experiments_.with_only(experiments_.faults());
    std::ranges::set_difference(as_run.harmed, before.harmed, std::back_inserter(repair.harms));
    return repair;
  }

  [[nodiscard]] bool is_saved_in(const Rerun& rerun) const {
    const RecordVerdict* record = rerun.find(record_);
    if (record == nullptr) return false;
    // A record that was harmed need only be unharmed. Any other must get all the way through.
    return record_.went_wrong() ? !record->went_wrong() : !has_trouble(*record);
  }

  // Settings that only make the script give up before a fault have saved nothing.
  [[nodiscard]] bool meets_all_faults(const Rerun& rerun) const {
    const LineNumbers& faults = experiments_.faults();
    return rerun.stopped_at == 0 || rerun.stopped_at == experiments_.run().stopped_at ||
           faults.empty() || rerun.stopped_at > faults.back();
  }

  Experiments& experiments_;
  const RecordVerdict& record_;
  std::map<std::string, std::optional<Repair>> outcomes_;
  std::set<std::set<std::string>> kept_;
  Repairs repairs_;
};

// The set-up of each workload that takes these settings.
std::vector<Script> explored_scripts(const std::vector<std::string>& claims,
                                     const Overrides& settings) {
  try {
    return transformed(searching::workloads_for(claims, settings),
                       [](const auto& workload) { return Script{.lines = workload.setup}; });
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

Repairs find_repairs(Experiments& experiments, const RecordVerdict& record) {
  return has_trouble(record) ? RepairSearch(experiments, record).run() : Repairs{};
}

std::vector<std::string> explore_flags(const Run& run, const RecordVerdict& record,
                                       const std::vector<Line>& causes, const Repair& repair) {
  std::vector<std::string> flags;
  std::vector<std::string> claims;
  for (const Claim& claim : all_claims()) {
    if (!claims.empty() || !claim.is_broken_for(record)) continue;
    claims.push_back(claim.name);
    flags.push_back("--claim " + claim.name);
  }
  // A workload has its own names for clients and topics.
  Overrides settings;
  for (const Override& change : repair.settings) settings.push_back({"", change.key, change.value});
  if (explored_scripts(claims, settings).empty()) return {};

  const auto has_to_do_with_it = [&](const SettingInScript& setting) {
    return setting.scope == Scope::broker || setting.who == record.topic ||
           setting.who == record.sends.front().producer ||
           any_has(record.outputs, &Arrivals::place, setting.who) ||
           std::ranges::count(record.reads, setting.who, [](auto& read) { return read.first; }) > 0;
  };
  for (const SettingInScript& setting : settings_in_script(run.script)) {
    if (any_has(settings, &Override::key, setting.key) || !has_to_do_with_it(setting)) continue;
    const Override same{"", setting.key, setting.value};
    const auto differs = [&](const Script& script) { return would_change(script, same); };
    if (std::ranges::none_of(explored_scripts(claims, settings), differs)) continue;
    settings.push_back(same);
    if (explored_scripts(claims, settings).empty()) settings.pop_back();
  }
  for (const Override& setting : settings) flags.push_back("--set " + setting.text());

  if (std::ranges::any_of(causes, &Line::loses_power)) {
    flags.push_back("--faults " + join(searching::default_fault_kinds(), ",") + ",power-off");
  }
  return flags;
}

}  // namespace minikafka
