#include "common/settings/settings.h"

#include <fmt/format.h>

#include <unordered_map>

#include "common/base/result.h"
#include "common/base/text.h"
#include "common/settings/left_out.h"

namespace minikafka {
namespace {

constexpr std::size_t longest_text = 4096;

[[noreturn]] void refuse_name(Scope scope, std::string_view name) {
  const std::string shown = shorten(printable(name), 80);
  if (const std::optional<LeftOut> left_out = find_left_out(scope, name)) {
    throw InputError(fmt::format("{} cannot be set: {}", shown, left_out->reason));
  }
  for (const Scope other : all_scopes) {
    if (find_setting(other, name) == nullptr) continue;
    throw InputError(fmt::format("{} is a {} setting, and does not apply to this {}", name,
                                 scope_name(other), scope_name(scope)));
  }
  std::vector<std::string> names;
  for (const Setting& setting : all_settings()) {
    if (!setting.name_in(scope).empty()) names.emplace_back(setting.name_in(scope));
  }
  if (scope == Scope::broker) std::ranges::copy(left_out_names(scope), std::back_inserter(names));
  throw InputError(fmt::format("minikafka has no {} setting \"{}\"{}", scope_name(scope), shown,
                               is_left_out(name) ? "" : did_you_mean(name, names)));
}

// The value in its plain form: "007" as "7", "TRUE" as "true".
std::string checked_value(std::string_view name, const Setting::Values& values,
                          std::string_view value) {
  const auto refusal = [&](const std::string& wanted) {
    return InputError(
        fmt::format("{} must be {}, not \"{}\"", name, wanted, shorten(printable(value), 80)));
  };
  if (values.kind == Setting::Values::Kind::integer) {
    const std::optional<std::int64_t> number = parse_integer(value);
    if (number && values.least <= *number && *number <= values.most) return std::to_string(*number);
    throw refusal(fmt::format("a whole number from {} to {}", values.least, values.most));
  }
  if (values.kind == Setting::Values::Kind::ratio) {
    std::string number(value);
    char* end = nullptr;
    const double ratio = std::strtod(number.c_str(), &end);
    if (!number.empty() && end == number.data() + number.size() && ratio >= 0 && ratio <= 1) {
      return number;
    }
    throw refusal("a number from 0 to 1");
  }
  if (values.kind == Setting::Values::Kind::choice) {
    const std::vector<std::string> choices = split(values.choices, '|');
    // As in Kafka, only these may be written in capitals.
    const bool any_case = contains(choices, "true") || name == "group.protocol";
    std::string choice = any_case ? lower_case(value) : std::string(value);
    if (contains(choices, choice)) return choice;
    if (name == "auto.offset.reset") {
      if (reset_age(value)) return choice;
      throw refusal("one of " + join(choices, ", ") + ", or an age such as by_duration:PT10M");
    }
    throw refusal("one of " + join(choices, ", "));
  }
  if (values.kind == Setting::Values::Kind::list) {
    const std::vector<std::string> choices = split(values.choices, '|');
    const std::vector<std::string> items = split(value, ',');
    bool good = value.empty() || std::ranges::count(value, ',') + 1 == std::ssize(items);
    std::vector<std::string> distinct;
    for (const std::string& item : items) {
      good &= contains(choices, item);
      if (good && !contains(distinct, item)) distinct.push_back(item);
    }
    if (good) return join(distinct, ",");
    throw refusal(join(choices, " or ") + ", or a list of them with commas");
  }
  if (value.size() > longest_text) throw refusal(fmt::format("at most {} bytes", longest_text));
  return std::string(value);
}

}  // namespace

std::string_view scope_name(Scope scope) {
  switch (scope) {
    case Scope::broker: return "broker";
    case Scope::topic: return "topic";
    case Scope::producer: return "producer";
    case Scope::consumer: return "consumer";
    case Scope::admin: break;
  }
  return "admin client";
}

std::string_view Setting::name_in(Scope scope) const {
  if ((scopes & static_cast<unsigned>(scope)) != 0) return name;
  return scope == Scope::broker ? broker_name : "";
}

const Setting* find_setting(Scope scope, std::string_view name) {
  // One name may stand for several settings, each in its own scope.
  static const auto by_name = [] {
    std::unordered_map<std::string_view, std::vector<const Setting*>> index;
    for (const Setting& setting : all_settings()) {
      index[setting.name].push_back(&setting);
      if (!setting.broker_name.empty()) index[setting.broker_name].push_back(&setting);
    }
    return index;
  }();
  const auto found = by_name.find(name);
  if (found == by_name.end()) return nullptr;
  for (const Setting* setting : found->second) {
    if (setting->name_in(scope) == name) return setting;
  }
  return nullptr;
}

std::pair<std::string, std::string> parse_assignment(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals == 0) {
    throw InputError('"' + printable(text) + "\" is not a setting: write it as key=value");
  }
  return {std::string(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1)))};
}

std::string kafka_spelling(std::string_view name, std::string_view value) {
  const std::vector<std::string> items = split(lower_case(value), ',');
  for (const Scope scope : all_scopes) {
    const Setting* setting = find_setting(scope, name);
    if (setting == nullptr || items.empty()) continue;
    std::vector<std::string> spelled;
    for (const std::string& item : items) {
      for (const std::string& choice : split(setting->values.choices, '|')) {
        if (lower_case(choice) == item) spelled.push_back(choice);
      }
    }
    if (spelled.size() == items.size()) return join(spelled, ",");
  }
  return std::string(value);
}

// The duration is one of ISO 8601, as Java reads it: days, and after a T, hours, minutes and
// seconds.
std::optional<Duration> reset_age(std::string_view value) {
  constexpr std::string_view prefix = "by_duration:";
  if (!value.starts_with(prefix)) return std::nullopt;
  const std::string lower = lower_case(value.substr(prefix.size()));
  std::string_view rest = lower;
  if (!rest.starts_with('p') || rest.ends_with('p') || rest.ends_with('t')) return std::nullopt;
  rest.remove_prefix(1);
  double seconds = 0;
  const auto take = [&](char unit, double length, const char* digits) {
    const std::size_t end = rest.find_first_not_of(digits);
    if (end == 0 || end == std::string_view::npos || rest[end] != unit) return;
    seconds += std::strtod(std::string(rest.substr(0, end)).c_str(), nullptr) * length;
    rest.remove_prefix(end + 1);
  };
  take('d', 86'400, "0123456789");
  if (rest.starts_with('t')) {
    rest.remove_prefix(1);
    take('h', 3600, "0123456789");
    take('m', 60, "0123456789");
    take('s', 1, "0123456789.");
  }
  if (!rest.empty()) return std::nullopt;
  constexpr double a_century = 100 * 365 * 86'400.0;
  return Duration(static_cast<std::int64_t>(std::min(seconds, a_century) * 1e6));
}

Settings::Settings(Scope scope, const KeyValues& values) : scope_(scope) {
  for (const auto& [name, value] : values) set(name, value);
}

void Settings::set(std::string_view name, std::string_view value) {
  const Setting* setting = find_setting(scope_, name);
  if (setting == nullptr && scope_ != Scope::broker && scope_ != Scope::topic) {
    const std::optional<LeftOut> left_out = find_left_out(scope_, name);
    if (left_out) return left_out->require_true_value(name, trim(value));
  }
  // The controller names these.
  if (setting == nullptr && scope_ == Scope::topic && has_no_effect_on_topic(name, value)) return;
  if (setting == nullptr) refuse_name(scope_, name);
  given_[std::string(name)] = checked_value(name, setting->values, trim(value));
}

bool Settings::is_given(std::string_view name) const { return given_.contains(name); }

std::string Settings::text(std::string_view name) const {
  if (const auto found = given_.find(name); found != given_.end()) return found->second;
  const Setting* setting = find_setting(scope_, name);
  MK_ASSERT(setting != nullptr, "code asks only for settings that are in the table");
  return std::string(setting->default_value);
}

std::int64_t Settings::integer(std::string_view name) const {
  const std::optional<std::int64_t> number = parse_integer(text(name));
  MK_ASSERT(number.has_value(), "a setting that is read as a number is listed as one");
  return *number;
}

Duration Settings::millis(std::string_view name) const {
  constexpr std::int64_t a_century = to_millis(24h * 365 * 100);
  return std::chrono::milliseconds(std::min(integer(name), a_century));
}

}  // namespace minikafka
