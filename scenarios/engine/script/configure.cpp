#include "scenarios/engine/script/configure.h"

#include <fmt/format.h>

#include "client/consumer/consumer_config.h"
#include "client/producer/producer_config.h"
#include "common/base/text.h"
#include "common/settings/left_out.h"
#include "scenarios/engine/script/words.h"

namespace minikafka {
namespace {

// A set-up line's settings, and whose they are.
struct SettingsOwner {
  Scope scope;
  std::string name;
  KeyValues* settings;
  action::CreateTopic* topic = nullptr;
  const action::AddApplication* application = nullptr;
};

std::vector<SettingsOwner> owners_in(std::vector<Line>& lines) {
  std::vector<SettingsOwner> owners;
  for (Line& line : lines) {
    if (auto* launch = std::get_if<action::Launch>(&line.action)) {
      owners.push_back({Scope::broker, "", &launch->settings});
    } else if (auto* topic = std::get_if<action::CreateTopic>(&line.action)) {
      owners.push_back({Scope::topic, topic->name, &topic->settings, topic});
    } else if (auto* client = std::get_if<action::AddClient>(&line.action)) {
      owners.push_back({client->kind, client->name, &client->settings});
    } else if (auto* app = std::get_if<action::AddApplication>(&line.action)) {
      owners.push_back({Scope::consumer, app->name, &app->settings, nullptr, app});
    }
  }
  return owners;
}

// Ours or Kafka's, so not a slip of the keyboard.
bool is_setting(std::string_view key) {
  const auto is_ours = [&](Scope scope) { return find_setting(scope, key) != nullptr; };
  return std::ranges::any_of(all_scopes, is_ours) || is_left_out(key);
}

// False for an option that means nothing with this application's outputs.
bool suits(const action::AddApplication& application, std::string_view key) {
  if (key == "sink") return application.database.empty();
  if (key == "prepare") return !application.database.empty();
  return key != "outbox" || (!application.database.empty() && !application.output.empty());
}

bool takes(const SettingsOwner& owner, const Override& override) {
  if (!override.who.empty() && override.who != owner.name) return false;
  if (owner.application != nullptr) {
    return contains(application_setting_names(owner.application->role), override.key) &&
           suits(*owner.application, override.key);
  }
  if (override.key == "replication.factor") return owner.scope == Scope::topic;
  // Topics have a compression.type too, but it is theirs only if they are named.
  if (override.who.empty() && find_setting(Scope::producer, override.key) != nullptr) {
    return owner.scope != Scope::topic && owner.scope != Scope::broker &&
           find_setting(owner.scope, override.key) != nullptr;
  }
  // Brokers have defaults under some of the same names, but those would reach internal topics too.
  if (owner.scope == Scope::broker && find_setting(Scope::topic, override.key) != nullptr) {
    return false;
  }
  return find_setting(owner.scope, override.key) != nullptr;
}

[[noreturn]] void refuse(const Override& override, const std::vector<SettingsOwner>& owners) {
  std::vector<std::string> names;
  std::vector<std::string> keys;
  for (const SettingsOwner& owner : owners) {
    if (!owner.name.empty()) names.push_back(owner.name);
    if (!override.who.empty() && override.who != owner.name) continue;
    for (const std::string& key : owner.application != nullptr
                                      ? application_setting_names(owner.application->role)
                                      : setting_names(owner.scope)) {
      if (owner.application == nullptr || suits(*owner.application, key)) keys.push_back(key);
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
  throw UnusedOverride(fmt::format("{} is not a setting of {}{}", in_quotes(override.key), whom,
                                   exists ? "" : did_you_mean(override.key, keys)));
}

}  // namespace

std::vector<std::string> setting_names(Scope scope) {
  std::vector<std::string> names;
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
    if (values.contains(key)) throw InputError(fmt::format("a script cannot set {}", key));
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

std::vector<Override> not_replaced(std::vector<Override> earlier,
                                   const std::vector<Override>& later) {
  for (const Override& last : later) {
    std::erase_if(earlier, [&](const Override& one) {
      return one.key == last.key && (last.who.empty() || one.who == last.who);
    });
  }
  return earlier;
}

void apply_overrides(std::vector<Line>& lines, const std::vector<Override>& overrides) {
  const std::vector<SettingsOwner> owners = owners_in(lines);
  const auto launch = std::ranges::find_if(lines, &Line::as<action::Launch>);
  for (const Override& override : overrides) {
    bool applied = false;
    for (const SettingsOwner& owner : owners) {
      if (!takes(owner, override)) continue;
      applied = true;
      if (override.key == "replication.factor") {
        const int brokers = launch->as<action::Launch>()->brokers;
        owner.topic->replication_factor = to_number(override.key, override.value, 1, brokers);
        owner.topic->replicas.clear();
      } else {
        (*owner.settings)[override.key] = kafka_spelling(override.key, override.value);
      }
    }
    if (!applied) refuse(override, owners);
  }
  for (const SettingsOwner& owner : owners) {
    *owner.settings = owner.application != nullptr ? checked_settings(*owner.application)
                                                   : checked_settings(owner.scope, *owner.settings);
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

namespace {

// The rest is about applications. An option is a setting of the application itself.

struct Option {
  Role role;
  std::string_view name;
  std::string_view choices;  // The default comes first. With none, it is milliseconds or a name.
};

constexpr Option options[] = {
    {Role::processor, "commit", "after|before|transaction|auto"},
    {Role::processor, "rewind", "true|false"},
    {Role::processor, "idempotency.key", "none|stable|fresh"},
    {Role::processor, "outbox", "false|true"},
    {Role::processor, "errors.tolerance", "none|all"},
    {Role::processor, dead_letters_option, ""},
    {Role::job, "sink", "kafka|file"},
    {Role::job, "prepare", "true|false"},
    {Role::job, "checkpoint.interval.ms", ""},
    {Role::service, "dedupe", "together|apart"},
    {Role::database, "upsert", "false|true"},
};

const Option* find_option(std::string_view name) {
  const Option* found = std::ranges::find(options, name, &Option::name);
  return found == std::end(options) ? nullptr : found;
}

// How an application reads and commits is its own business. A job joins no group.
bool is_reserved(Role role, std::string_view name) {
  constexpr std::array<std::string_view, 3> by_all{"enable.auto.commit", "auto.commit.interval.ms",
                                                   "max.poll.records"};
  constexpr std::array<std::string_view, 6> by_jobs{
      "transactional.id",      "group.id",
      "group.instance.id",     "session.timeout.ms",
      "heartbeat.interval.ms", "max.poll.interval.ms"};
  return role == Role::service || role == Role::database || contains(by_all, name) ||
         (role == Role::job && contains(by_jobs, name));
}

std::string checked_option(const Option& option, const std::string& value) {
  if (option.name == dead_letters_option) return value;
  if (option.choices.empty()) {
    return std::to_string(to_number(option.name, value, 0, to_millis(script_limits::time)));
  }
  const std::vector<std::string> choices = split(option.choices, '|');
  if (contains(choices, lower_case(value))) return lower_case(value);
  throw InputError(fmt::format("{} must be one of {}, not {}", option.name, join(choices, ", "),
                               in_quotes(value)));
}

bool is_for_clients(std::string_view name) {
  return find_setting(Scope::producer, name) != nullptr ||
         find_setting(Scope::consumer, name) != nullptr;
}

}  // namespace

const std::vector<std::string>& application_setting_names(Role role) {
  static const auto lists = [] {
    std::map<Role, std::vector<std::string>> names;
    for (const Option& option : options) names[option.role].emplace_back(option.name);
    for (auto& [whose, list] : names) {
      for (const Setting& setting : all_settings()) {
        if (!is_for_clients(setting.name) || is_reserved(whose, setting.name)) continue;
        list.emplace_back(setting.name);
      }
    }
    return names;
  }();
  return lists.at(role);
}

std::vector<std::string> option_choices(std::string_view name) {
  const Option* option = find_option(name);
  return split(option != nullptr ? option->choices : "", '|');
}

KeyValues checked_settings(const action::AddApplication& application) {
  const std::vector<std::string>& names = application_setting_names(application.role);
  action::AddApplication plain = application;
  for (auto& [key, value] : plain.settings) {
    if (!contains(names, key)) {
      throw InputError(fmt::format("a {} has no setting {}{}", role_word(application.role),
                                   in_quotes(key),
                                   is_for_clients(key) ? "" : did_you_mean(key, names)));
    }
    if (!suits(application, key)) {
      throw InputError(key == "sink"      ? "a job that writes to a database has no other sink"
                       : key == "prepare" ? "prepare is for a job that writes to a database"
                                          : "an outbox needs \"to DATABASE and TOPIC\"");
    }
    if (const Option* option = find_option(key)) value = checked_option(*option, value);
  }
  if (plain.input.empty()) return plain.settings;
  if (option_of(plain, "outbox") == "true" && option_of(plain, "commit") == "transaction") {
    throw InputError("an outbox is relayed outside any transaction; leave out commit=transaction");
  }
  if (option_of(plain, dead_letters_option) == plain.input) {
    throw InputError("a dead letter would come back to " + plain.input + ", and go round for ever");
  }
  if (!option_of(plain, dead_letters_option).empty() &&
      option_of(plain, "errors.tolerance") == "none") {
    throw InputError("a processor uses its dead-letter topic only with errors.tolerance=all");
  }

  if (plain.settings.contains("transactional.id") && option_of(plain, "commit") != "transaction") {
    throw InputError("a processor uses its transactional.id only with commit=transaction");
  }
  if (plain.service.empty() && option_of(plain, "idempotency.key") != "none") {
    throw InputError("an idempotency.key is for a service; add \"charging SERVICE\"");
  }
  for (const Scope scope : {Scope::producer, Scope::consumer}) {
    for (const auto& [key, value] : checked_settings(scope, client_settings_of(plain, scope))) {
      if (plain.settings.contains(key)) plain.settings[key] = value;
    }
  }
  return plain.settings;
}

std::string option_of(const action::AddApplication& application, std::string_view name) {
  const auto given = application.settings.find(name);
  if (given != application.settings.end()) return given->second;
  if (name == dead_letters_option) return "";
  const std::string_view choices = find_option(name)->choices;
  return choices.empty() ? "0" : split(choices, '|').front();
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
    for (const Option& option : options) {
      if (owner.application == nullptr || owner.application->role != option.role) continue;
      if (!suits(*owner.application, option.name) || option.name == dead_letters_option) continue;
      all.push_back({owner.scope, owner.name, std::string(option.name),
                     option_of(*owner.application, option.name), option_of({}, option.name),
                     split(option.choices, '|')});
    }
  }
  return all;
}

bool would_change(Script script, const Override& override) {
  const bool differs =
      std::ranges::any_of(owners_in(script.lines), [&](const SettingsOwner& owner) {
        const auto given = owner.settings->find(override.key);
        if (given != owner.settings->end()) return given->second != override.value;
        if (!takes(owner, override)) return false;
        if (find_option(override.key) != nullptr) {
          return option_of({}, override.key) != override.value;
        }
        const auto setting = std::ranges::find(all_settings(), override.key, &Setting::name);
        return setting == all_settings().end() || setting->default_value != override.value;
      });
  try {
    apply_overrides(script.lines, {override});
  } catch (const ForbiddenSettings&) {
    return differs;  // Kafka may allow it together with another.
  } catch (const InputError&) {
    return false;
  }
  return differs;
}

KeyValues client_settings_of(const action::AddApplication& application, Scope scope) {
  const bool processor = application.role == Role::processor;
  KeyValues values;
  if (scope == Scope::consumer) {
    values = {{"auto.offset.reset", "earliest"}, {"isolation.level", "read_committed"}};
    if (processor) {
      values.insert(
          {{"group.id", application.name},
           {"enable.auto.commit", option_of(application, "commit") == "auto" ? "true" : "false"},
           {"max.poll.records", "1"}});
    }
  } else if (processor
                 ? option_of(application, "commit") == "transaction"
                 : application.database.empty() && option_of(application, "sink") == "kafka") {
    values["transactional.id"] = application.name;
  }
  for (const auto& [key, value] : application.settings) {
    if (find_setting(scope, key) != nullptr) values[key] = value;
  }
  return values;
}

}  // namespace minikafka
