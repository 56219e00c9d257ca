#include "client/commands/client_commands.h"

#include <fmt/format.h>

#include <atomic>
#include <csignal>

#include "common/base/result.h"
#include "common/base/text.h"
#include "common/native/properties.h"
#include "common/native/serving.h"
#include "common/settings/left_out.h"
#include "minikafka/admin.h"

namespace minikafka {
namespace {

std::atomic<bool> signalled = false;

void on_signal(int signal) {
  signalled = true;
  std::signal(signal, SIG_DFL);
}

// One file often serves a team's producers, consumers and tools, and was written for Java.
bool has_no_effect(Scope scope, const std::string& name) {
  if (find_setting(scope, name) != nullptr) return false;
  if (const std::optional<LeftOut> left_out = find_left_out(scope, name)) {
    return left_out->only_tunes;
  }
  return std::ranges::any_of(std::array{Scope::producer, Scope::consumer}, [&](Scope other) {
    return find_setting(other, name) != nullptr || find_left_out(other, name);
  });
}

// What the flags give is not read from the file, so that a flag can mend a line of it.
void add_from_file(Properties& properties, const std::string& path, Scope scope) {
  Settings file(scope);
  std::vector<std::string> unused;
  const auto take = [&](const std::string& name, const std::string& value) {
    if (has_no_effect(scope, name)) return unused.push_back(printable(name));
    if (!properties.contains(name)) file.set(name, kafka_spelling(name, value));
  };
  const std::vector<std::string> mistakes = read_properties(path, take);
  if (!mistakes.empty()) throw InputError(join(mistakes, "\n"));
  properties.insert(file.given().begin(), file.given().end());
  if (unused.empty()) return;
  fmt::print(stderr, "{}: no effect on this {}: {}\n", printable(path), scope_name(scope),
             join(unused, ", "));
}

}  // namespace

std::vector<Flag> client_flags(const std::vector<Flag>& own) {
  std::vector<Flag> flags{
      {"bootstrap-server", "HOST:PORT", "A broker, or several with commas."},
      {"set", "KEY=VALUE", "A setting of the client.", true},
      {"command-property", "KEY=VALUE", "The same as --set.", true},
      {"command-config", "FILE", "A .properties file of settings. Flags override it."}};
  flags.insert(flags.end(), own.begin(), own.end());
  return flags;
}

Properties given_properties(const Arguments& arguments, Scope scope) {
  Properties properties = arguments.key_values("set");
  for (const char* flag : {"command-property", "producer-property", "consumer-property"}) {
    for (const auto& [name, value] : arguments.key_values(flag)) {
      set_from_flag(properties, name, value, flag);
    }
  }
  if (const auto servers = arguments.text("bootstrap-server")) {
    set_from_flag(properties, "bootstrap.servers", *servers, "bootstrap-server");
  }
  for (const char* flag : {"producer.config", "consumer.config"}) {
    if (arguments.has(flag)) refuse_flags(arguments, {"command-config"}, flag);
  }
  for (const char* flag : {"command-config", "producer.config", "consumer.config"}) {
    if (const auto path = arguments.text(flag)) add_from_file(properties, *path, scope);
  }
  return Settings(scope, properties).given();
}

Properties client_properties(const Arguments& arguments, Scope scope) {
  Properties properties = given_properties(arguments, scope);
  if (!properties.contains("bootstrap.servers")) throw InputError("--bootstrap-server is needed");
  return properties;
}

void set_from_flag(Properties& properties, const std::string& setting, const std::string& value,
                   std::string_view flag) {
  const auto [entry, is_new] = properties.emplace(setting, value);
  if (entry->second == value) return;
  throw InputError(fmt::format("--{} contradicts the setting {}={}", flag, setting, entry->second));
}

LineProperties::LineProperties(const Arguments& arguments, std::string_view newer_flag,
                               const std::vector<std::string>& known) {
  for (const std::string_view given : {std::string_view("property"), newer_flag}) {
    for (const std::string& assignment : arguments.all(given)) {
      const std::string name = parse_assignment(assignment).first;
      if (!contains(known, name)) {
        throw InputError(
            fmt::format("--{} does not take {}{}", given, name, did_you_mean(name, known)));
      }
      values_[name] = assignment.substr(assignment.find('=') + 1);  // Its spaces count.
    }
  }
  if (const auto separator = arguments.text("key-separator")) {
    set_from_flag(values_, "key.separator", *separator, "key-separator");
  }
}

std::optional<std::string> LineProperties::text(const std::string& name) const {
  return values_.contains(name) ? std::optional(values_.at(name)) : std::nullopt;
}

bool LineProperties::flag(const std::string& name, bool otherwise) const {
  if (!values_.contains(name)) return otherwise;
  const std::string value = lower_case(trim(values_.at(name)));
  if (value == "true" || value == "false") return value == "true";
  throw InputError(fmt::format("{} must be true or false, not \"{}\"", name, values_.at(name)));
}

Properties probe_properties(const Properties& properties, std::chrono::milliseconds timeout) {
  Properties probe{{"default.api.timeout.ms", std::to_string(timeout.count())}};
  for (const auto& [name, value] : properties) {
    if (find_setting(Scope::admin, name) != nullptr) probe[name] = value;
  }
  return probe;
}

void require_cluster(const Properties& properties) {
  Properties probe = probe_properties(properties, 5s);
  try {
    (void)Admin(probe).brokers();
  } catch (const KafkaError&) {
    throw std::runtime_error("no broker answers at " + probe["bootstrap.servers"] +
                             "; `minikafka cluster` starts three");
  }
}

std::string chosen_action(const Arguments& arguments, const std::vector<std::string>& actions) {
  std::vector<std::string> given = actions;
  std::erase_if(given, [&](const std::string& action) { return !arguments.has(action); });
  if (given.size() != 1) throw InputError("give exactly one of --" + join(actions, ", --"));
  return given[0];
}

void refuse_flags(const Arguments& arguments, const std::vector<std::string>& flags,
                  std::string_view context) {
  for (const std::string& flag : flags) {
    if (arguments.has(flag)) {
      throw InputError(fmt::format("--{} does not go with --{}", flag, context));
    }
  }
}

std::string name_from(const Arguments& arguments, std::string_view flag) {
  return checked_name(arguments.required(flag), flag);
}

std::string checked_name(std::string name, std::string_view flag) {
  constexpr std::size_t longest = 249;
  if (!name.empty() && name.size() <= longest) return name;
  throw InputError(fmt::format("--{} must have from 1 to {} characters", flag, longest));
}

void print_table(const TableRows& rows) {
  std::vector<std::size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], display_width(printable(row[i])));
    }
  }
  for (const std::vector<std::string>& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) line += pad(printable(row[i]), widths[i] + 2);
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

bool stop_requested() {
  [[maybe_unused]] static const bool listening = [] {
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, on_signal);
    if (!ignores_hangup()) std::signal(SIGHUP, on_signal);
    return true;
  }();
  return signalled;
}

}  // namespace minikafka
