#include "scenarios/engine/script/configure.h"

#include "client/consumer/consumer_config.h"
#include "client/producer/producer_config.h"
#include "common/settings/left_out.h"

namespace minikafka {
namespace {

// A set-up line's settings, and whose they are.
struct SettingsOwner {
  Scope scope;
  std::string name;
  KeyValues* settings;
  action::CreateTopic* topic = nullptr;
  const action::AddClient* client = nullptr;

  // All that its line may set.
  [[nodiscard]] Texts keys() const {
    return client != nullptr ? setting_names(*client) : setting_names(scope);
  }
};

std::vector<SettingsOwner> owners_in(std::vector<Line>& lines) {
  std::vector<SettingsOwner> owners;
  for (Line& line : lines) {
    if (auto* launch = std::any_cast<action::Launch>(&line.action.facts)) {
      owners.push_back({Scope::broker, "", &launch->settings});
    } else if (auto* topic = std::any_cast<action::CreateTopic>(&line.action.facts)) {
      owners.push_back({Scope::topic, topic->name, &topic->settings, topic});
    } else if (auto* client = std::any_cast<action::AddClient>(&line.action.facts)) {
      owners.push_back({client->scope(), client->name, &client->settings, nullptr, client});
    }
  }
  return owners;
}

// Ours or Kafka's, so not a slip of the keyboard.
bool is_setting(std::string_view key) {
  const auto is_ours = [&](Scope scope) { return find_setting(scope, key) != nullptr; };
  return std::ranges::any_of(all_scopes, is_ours) || is_left_out(key);
}

bool takes(const SettingsOwner& owner, const Override& override) {
  if (!override.who.empty() && override.who != owner.name) return false;
  if (owner.client != nullptr) return contains(owner.keys(), override.key);
  if (override.key == "replication.factor") return owner.scope == Scope::topic;
  const auto is_of = [&](Scope scope) { return find_setting(scope, override.key) != nullptr; };
  // Topics have a compression.type too, but it is theirs only if they are named.
  if (override.who.empty() && is_of(Scope::producer)) return false;
  // Brokers have defaults under some of the same names, but those would reach internal topics too.
  if (owner.scope == Scope::broker && is_of(Scope::topic)) return false;
  return is_of(owner.scope);
}

[[noreturn]] void refuse(const Override& override, const std::vector<SettingsOwner>& owners) {
  Texts names;
  Texts keys;
  for (const SettingsOwner& owner : owners) {
    if (!owner.name.empty()) names.push_back(owner.name);
    if (!override.who.empty() && override.who != owner.name) continue;
    add_all(keys, owner.keys());
  }
  refuse_if(!override.who.empty() && !contains(names, override.who),
            "the script has no client or topic {}{}", in_quotes(override.who),
            did_you_mean(override.who, names));
  refuse_if(contains(keys, override.key),
            override.key + " can only be changed in the script's own topic line");
  const std::string whom = override.who.empty() ? "anything in this script" : override.who;
  const bool exists = is_setting(override.key);
  throw UnusedOverride(fmt::format("{} is not a setting of {}{}", in_quotes(override.key), whom,
                                   exists ? "" : did_you_mean(override.key, keys)));
}

}  // namespace

Texts setting_names(Scope scope) {
  Texts names;
  if (scope == Scope::topic) names = {"partitions", "replicas", "replication.factor"};
  for (const Setting& setting : all_settings()) {
    if (!setting.name_in(scope).empty()) names.emplace_back(setting.name_in(scope));
  }
  return names;
}

KeyValues checked_settings(Scope scope, const KeyValues& values) {
  for (const char* key :
       {"bootstrap.servers", "client.id", "node.id", "listeners", "log.dirs",
        "advertised.listeners", "controller.quorum.bootstrap.servers", "controller.quorum.voters",
        "controller.listener.names", "process.roles"}) {
    refuse_if(values.contains(key), "a script cannot set {}", key);
  }
  for (const auto& [key, value] : values) {
    if (is_setting(key)) continue;  // If it does not fit, Settings will say why.
    throw InputError(fmt::format("minikafka has no {} setting {}{}", scope_name(scope),
                                 in_quotes(key), did_you_mean(key, setting_names(scope))));
  }
  const Settings settings(scope, values);
  try {
    if (scope == Scope::producer) (void)ProducerConfig(settings);
    if (scope == Scope::consumer) (void)ConsumerConfig(settings);
  } catch (const InputError& conflict) {
    throw ForbiddenSettings(conflict.what());
  }
  KeyValues checked = settings.given();
  checked.insert(values.begin(), values.end());  // Those of a topic that have no effect here.
  return checked;
}

Override parse_override(std::string_view text) {
  const auto [target, value] = parse_assignment(text);
  const std::size_t colon = target.find(':');
  if (colon == std::string::npos) return {"", lower_case(target), value};
  return {target.substr(0, colon), lower_case(target.substr(colon + 1)), value};
}

std::string overrides_text(const Overrides& overrides) {
  return join(transformed(overrides, &Override::text), " ");
}

Overrides not_replaced(Overrides earlier, const Overrides& later) {
  for (const Override& last : later) {
    std::erase_if(earlier, [&](const Override& one) {
      return one.key == last.key && (last.who.empty() || one.who == last.who);
    });
  }
  return earlier;
}

void apply_overrides(std::vector<Line>& lines, const Overrides& overrides) {
  const std::vector<SettingsOwner> owners = owners_in(lines);
  for (const Override& override : overrides) {
    const auto takers = filtered(owners, [&](const auto& each) { return takes(each, override); });
    if (takers.empty()) refuse(override, owners);
    for (const SettingsOwner& owner : takers) {
      if (override.key == "replication.factor") {
        const int brokers = actions_in<action::Launch>(lines).front()->brokers;
        owner.topic->replication_factor = to_number(override.key, override.value, 1, brokers);
        owner.topic->replicas.clear();
      } else {
        (*owner.settings)[override.key] = kafka_spelling(override.key, override.value);
      }
    }
  }
  for (const SettingsOwner& owner : owners) {
    *owner.settings = owner.client != nullptr ? checked_settings(*owner.client)
                                              : checked_settings(owner.scope, *owner.settings);
  }
}

Script configure(Script script, const std::string& variant, const Overrides& overrides) {
  const action::Variant* chosen = find_by(script.variants, &action::Variant::name, variant);
  refuse_if(!variant.empty() && chosen == nullptr, "{} has no variant {}{}", script.name,
            in_quotes(variant), did_you_mean(variant, names_of(script.variants)));
  Overrides all = variant.empty() ? Overrides() : chosen->overrides;
  add_all(all, overrides);
  apply_overrides(script.lines, all);

  std::erase_if(script.lines, [&](const Line& line) {
    const auto* note = line.as<action::Note>();
    const auto* expect = line.as<action::Expect>();
    if (note == nullptr && expect == nullptr) return false;
    if ((note != nullptr ? note->variant : expect->variant) != variant) return true;
    if (expect != nullptr && !overrides.empty()) ++script.skipped_expectations;
    return !overrides.empty();
  });
  script.variant = variant;
  script.overrides = overrides;
  return script;
}

std::vector<SettingInScript> settings_in_script(Script script) {
  std::vector<SettingInScript> all;
  for (const SettingsOwner& owner : owners_in(script.lines)) {
    for (const auto& [key, value] : *owner.settings) {
      const Setting* setting = find_setting(owner.scope, key);
      if (setting == nullptr) setting = find_setting(Scope::producer, key);
      if (setting == nullptr || setting->values.kind == Setting::Values::Kind::text) continue;
      all.push_back({owner.scope, owner.name, key, value, std::string(setting->default_value)});
    }
    for (const std::string& key : owner.keys()) {
      if (!is_option(key) || key == dead_letters_option) continue;
      all.push_back({owner.scope, owner.name, key, option_of(*owner.client, key),
                     option_of({}, key), option_choices(key)});
    }
  }
  return all;
}

bool would_change(Script script, const Override& override) {
  const auto differs_for = [&](const SettingsOwner& owner) {
    if (const auto* given = find_in(*owner.settings, override.key)) return *given != override.value;
    if (!takes(owner, override)) return false;
    if (is_option(override.key)) return option_of({}, override.key) != override.value;
    const auto setting = std::ranges::find(all_settings(), override.key, &Setting::name);
    return setting == all_settings().end() || setting->default_value != override.value;
  };
  const bool differs = std::ranges::any_of(owners_in(script.lines), differs_for);
  try {
    apply_overrides(script.lines, {override});
  } catch (const ForbiddenSettings&) {
    return differs;  // Kafka may allow it together with another.
  } catch (const InputError&) {
    return false;
  }
  return differs;
}

}  // namespace minikafka
