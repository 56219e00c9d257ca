#include "scenarios/engine/script/configure.h"

#include <fmt/format.h>

#include "client/consumer/consumer_config.h"
#include "client/producer/producer_config.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/script/application_settings.h"
#include "scenarios/engine/script/words.h"

namespace minikafka {
namespace {

// A set-up line's settings, and whose they are.
struct Holder {
  Scope scope;
  std::string name;
  KeyValues* settings;
  action::CreateTopic* topic = nullptr;
  const action::AddApplication* application = nullptr;
};

std::vector<Holder> holders_in(std::vector<Line>& lines) {
  std::vector<Holder> holders;
  for (Line& line : lines) {
    if (auto* launch = std::get_if<action::Launch>(&line.action)) {
      holders.push_back({Scope::broker, "", &launch->settings});
    } else if (auto* topic = std::get_if<action::CreateTopic>(&line.action)) {
      holders.push_back({Scope::topic, topic->name, &topic->settings, topic});
    } else if (auto* client = std::get_if<action::AddClient>(&line.action)) {
      holders.push_back({client->kind, client->name, &client->settings});
    } else if (auto* app = std::get_if<action::AddApplication>(&line.action)) {
      holders.push_back({Scope::consumer, app->name, &app->settings, nullptr, app});
    }
  }
  return holders;
}

std::vector<std::string> setting_names(Scope scope) {
  std::vector<std::string> names;
  if (scope == Scope::topic) names = {"partitions", "replicas", "replication.factor"};
  for (const Setting& setting : all_settings()) {
    if (!setting.name_in(scope).empty()) names.emplace_back(setting.name_in(scope));
  }
  return names;
}

bool is_setting(std::string_view key) {
  return std::ranges::any_of(all_settings(), [&](const Setting& setting) {
    return setting.name == key || setting.broker_name == key;
  });
}

bool takes(const Holder& holder, const Override& override) {
  if (!override.who.empty() && override.who != holder.name) return false;
  if (holder.application != nullptr) {
    return contains(application_setting_names(holder.application->role), override.key);
  }
  if (override.key == "replication.factor") return holder.scope == Scope::topic;
  // Brokers have defaults under some of the same names, but those would reach internal topics too.
  if (find_setting(Scope::topic, override.key) != nullptr) return holder.scope == Scope::topic;
  return find_setting(holder.scope, override.key) != nullptr;
}

[[noreturn]] void refuse(const Override& override, const std::vector<Holder>& holders) {
  std::vector<std::string> names;
  std::vector<std::string> keys;
  for (const Holder& holder : holders) {
    if (!holder.name.empty()) names.push_back(holder.name);
    if (!override.who.empty() && override.who != holder.name) continue;
    for (const std::string& key : holder.application != nullptr
                                      ? application_setting_names(holder.application->role)
                                      : setting_names(holder.scope)) {
      keys.push_back(key);
    }
  }
  if (!override.who.empty() && !contains(names, override.who)) {
    throw InputError("the script has no client or topic " + in_quotes(override.who) +
                     did_you_mean(override.who, names));
  }
  if (contains(keys, override.key)) {
    throw InputError(override.key + " can only be changed in the script's own topic line");
  }
  const std::string whom = override.who.empty() ? "anything in this script" : override.who;
  const bool exists = is_setting(override.key);
  throw InputError(fmt::format("{} is not a setting of {}{}", in_quotes(override.key), whom,
                               exists ? "" : did_you_mean(override.key, keys)));
}

}  // namespace

KeyValues checked_settings(Scope scope, const KeyValues& values) {
  for (const char* key :
       {"bootstrap.servers", "client.id", "node.id", "listeners", "log.dirs",
        "advertised.listeners", "controller.quorum.bootstrap.servers", "controller.quorum.voters",
        "controller.listener.names", "process.roles"}) {
    if (values.contains(key)) throw InputError(fmt::format("a script cannot set {}", key));
  }
  for (const auto& [key, value] : values) {
    if (is_setting(key)) continue;  // If it is another's, Settings will say whose.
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
  return settings.given();
}

Override parse_override(std::string_view text) {
  const auto [target, value] = parse_assignment(text);
  const std::size_t colon = target.find(':');
  if (colon == std::string::npos) return {"", lower_case(target), value};
  return {target.substr(0, colon), lower_case(target.substr(colon + 1)), value};
}

std::string overrides_text(const std::vector<Override>& overrides) {
  std::vector<std::string> texts;
  for (const auto& [who, key, value] : overrides) {
    texts.push_back(fmt::format("{}{}{}={}", who, who.empty() ? "" : ":", key, value));
  }
  return join(texts, " ");
}

void apply_overrides(std::vector<Line>& lines, const std::vector<Override>& overrides) {
  const std::vector<Holder> holders = holders_in(lines);
  const auto launch = std::ranges::find_if(lines, &Line::as<action::Launch>);
  for (const Override& override : overrides) {
    bool applied = false;
    for (const Holder& holder : holders) {
      if (!takes(holder, override)) continue;
      applied = true;
      if (override.key == "replication.factor") {
        const int brokers = launch->as<action::Launch>()->brokers;
        holder.topic->replication_factor = to_number(override.key, override.value, 1, brokers);
        holder.topic->replicas.clear();
      } else {
        (*holder.settings)[override.key] = kafka_spelling(override.key, override.value);
      }
    }
    if (!applied) refuse(override, holders);
  }
  for (const Holder& holder : holders) {
    *holder.settings = holder.application != nullptr
                           ? checked_settings(*holder.application)
                           : checked_settings(holder.scope, *holder.settings);
  }
}

Script configure(Script script, const std::string& variant,
                 const std::vector<Override>& overrides) {
  std::vector<Override> all;
  std::vector<std::string> names;
  for (const action::Variant& known : script.variants) {
    names.push_back(known.name);
    if (known.name == variant) all = known.overrides;
  }
  if (!variant.empty() && !contains(names, variant)) {
    throw InputError(fmt::format("{} has no variant {}{}", script.name, in_quotes(variant),
                                 did_you_mean(variant, names)));
  }
  all.insert(all.end(), overrides.begin(), overrides.end());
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

}  // namespace minikafka
