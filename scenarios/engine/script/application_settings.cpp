#include "scenarios/engine/script/application_settings.h"

#include <fmt/format.h>

#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/script_limits.h"
#include "scenarios/engine/script/words.h"

namespace minikafka {
namespace {

struct Option {
  Role role;
  std::string_view name;
  std::string_view choices;  // The default comes first. With none, it is a number of milliseconds.
};

constexpr Option options[] = {
    {Role::processor, "commit", "after|before|transaction"},
    {Role::processor, "rewind", "true|false"},
    {Role::processor, "idempotency.key", "none|stable|fresh"},
    {Role::job, "sink", "kafka|file"},
    {Role::job, "checkpoint.interval.ms", ""},
    {Role::service, "dedupe", "together|apart"},
};

const Option* find_option(std::string_view name) {
  const Option* found = std::ranges::find(options, name, &Option::name);
  return found == std::end(options) ? nullptr : found;
}

// How an application reads and commits is its own business. A job joins no group.
bool is_reserved(Role role, std::string_view name) {
  constexpr std::array<std::string_view, 3> by_all{"enable.auto.commit", "auto.commit.interval.ms",
                                         "max.poll.records"};
  constexpr std::array<std::string_view, 5> by_jobs{"transactional.id", "group.id", "session.timeout.ms",
                                          "heartbeat.interval.ms", "max.poll.interval.ms"};
  return role == Role::service || contains(by_all, name) ||
         (role == Role::job && contains(by_jobs, name));
}

std::string checked_option(const Option& option, const std::string& value) {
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

KeyValues checked_settings(const action::AddApplication& application) {
  const std::vector<std::string>& names = application_setting_names(application.role);
  action::AddApplication plain = application;
  for (auto& [key, value] : plain.settings) {
    if (!contains(names, key)) {
      throw InputError(fmt::format("a {} has no setting {}{}", role_word(application.role),
                                   in_quotes(key),
                                   is_for_clients(key) ? "" : did_you_mean(key, names)));
    }
    if (const Option* option = find_option(key)) value = checked_option(*option, value);
  }
  if (plain.role == Role::service) return plain.settings;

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
  const std::string_view choices = find_option(name)->choices;
  return choices.empty() ? "0" : split(choices, '|').front();
}

KeyValues client_settings_of(const action::AddApplication& application, Scope scope) {
  const bool processor = application.role == Role::processor;
  KeyValues values;
  if (scope == Scope::consumer) {
    values = {{"auto.offset.reset", "earliest"}, {"isolation.level", "read_committed"}};
    if (processor) {
      values.insert({{"group.id", application.name},
                     {"enable.auto.commit", "false"},
                     {"max.poll.records", "1"}});
    }
  } else if (processor ? option_of(application, "commit") == "transaction"
                       : option_of(application, "sink") == "kafka") {
    values["transactional.id"] = application.name;
  }
  for (const auto& [key, value] : application.settings) {
    if (find_setting(scope, key) != nullptr) values[key] = value;
  }
  return values;
}

}  // namespace minikafka
