// The settings on the line of a processor, a job, a service or a database.
#include "scenarios/engine/script/configure.h"

namespace minikafka {
namespace {

struct Option {
  Role role;
  std::string_view name;
  std::string_view choices;  // The default comes first. With none, it is milliseconds or a name.
};

constexpr Option options[] = {
    {Role::processor, "commit", "after|before|transaction|auto"},
    {Role::processor, "work.ms", ""},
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

const Option* find_option(std::string_view name) { return find_by(options, &Option::name, name); }

// Why an option means nothing with this application's outputs. Empty if it suits them.
std::string why_unsuited(const action::AddClient& application, std::string_view key) {
  const bool has_database = !application.database.empty();
  if (key == "sink" && has_database) return "a job that writes to a database has no other sink";
  if (key == "prepare" && !has_database) return "prepare is for a job that writes to a database";
  if (key != "outbox" || (has_database && !application.output.empty())) return "";
  return "an outbox needs \"to DATABASE and TOPIC\"";
}

bool is_for_clients(std::string_view name) {
  return find_setting(Scope::producer, name) != nullptr ||
         find_setting(Scope::consumer, name) != nullptr;
}

// Whether this is one of its options, or a setting that it passes on to its producer or its
// consumer. How an application reads and commits is its own business. A job joins no group.
bool is_taken(Role role, std::string_view name) {
  constexpr std::array<std::string_view, 2> by_all{"enable.auto.commit", "auto.commit.interval.ms"};
  constexpr std::array<std::string_view, 9> by_jobs{
      "transactional.id",      "group.id",
      "group.instance.id",     "session.timeout.ms",
      "heartbeat.interval.ms", "max.poll.interval.ms",
      "group.protocol",        "group.remote.assignor",
      "max.poll.records"};
  if (const Option* option = find_option(name)) return option->role == role;
  if (role == Role::service || role == Role::database || !is_for_clients(name)) return false;
  return !contains(by_all, name) && (role != Role::job || !contains(by_jobs, name));
}

std::string checked_option(const Option& option, const std::string& value) {
  if (option.name == dead_letters_option) return value;
  if (option.choices.empty()) {
    return std::to_string(to_number(option.name, value, 0, to_millis(script_limits::time)));
  }
  const Texts choices = split(option.choices, '|');
  if (contains(choices, lower_case(value))) return lower_case(value);
  throw InputError(fmt::format("{} must be one of {}, not {}", option.name, join(choices, ", "),
                               in_quotes(value)));
}

}  // namespace

Texts setting_names(const action::AddClient& application) {
  if (!application.is_application()) return setting_names(application.scope());
  Texts names = names_of(options);
  add_all(names, names_of(all_settings()));
  return filtered(names, [&](const std::string& name) {
    return is_taken(application.role, name) && why_unsuited(application, name).empty();
  });
}

bool is_option(std::string_view name) { return find_option(name) != nullptr; }

Texts option_choices(std::string_view name) {
  const Option* option = find_option(name);
  return split(option != nullptr ? option->choices : "", '|');
}

KeyValues checked_settings(const action::AddClient& application) {
  if (!application.is_application()) {
    return checked_settings(application.scope(), application.settings);
  }
  action::AddClient plain = application;
  for (auto& [key, value] : plain.settings) {
    if (!is_taken(plain.role, key)) {
      throw InputError(
          fmt::format("a {} has no setting {}{}", enum_word(application.role), in_quotes(key),
                      is_for_clients(key) ? "" : did_you_mean(key, setting_names(plain))));
    }
    if (const std::string why = why_unsuited(application, key); !why.empty()) throw InputError(why);
    if (const Option* option = find_option(key)) value = checked_option(*option, value);
  }
  if (plain.input.empty()) return plain.settings;
  refuse_if(option_of(plain, "outbox") == "true" && option_of(plain, "commit") == "transaction",
            "an outbox is relayed outside any transaction; leave out commit=transaction");
  refuse_if(option_of(plain, dead_letters_option) == plain.input,
            "a dead letter would come back to " + plain.input + ", and go round for ever");
  refuse_if(!option_of(plain, dead_letters_option).empty() &&
                option_of(plain, "errors.tolerance") == "none",
            "a processor uses its dead-letter topic only with errors.tolerance=all");

  refuse_if(
      plain.settings.contains("transactional.id") && option_of(plain, "commit") != "transaction",
      "a processor uses its transactional.id only with commit=transaction");
  refuse_if(plain.service.empty() && option_of(plain, "idempotency.key") != "none",
            "an idempotency.key is for a service; add \"charging SERVICE\"");
  for (const Scope scope : {Scope::producer, Scope::consumer}) {
    for (const auto& [key, value] : checked_settings(scope, client_settings_of(plain, scope))) {
      if (plain.settings.contains(key)) plain.settings[key] = value;
    }
  }
  return plain.settings;
}

std::string option_of(const action::AddClient& application, std::string_view name) {
  if (const auto* given = find_in(application.settings, std::string(name))) return *given;
  if (name == dead_letters_option) return "";
  const std::string_view choices = find_option(name)->choices;
  return choices.empty() ? "0" : split(choices, '|').front();
}

KeyValues client_settings_of(const action::AddClient& application, Scope scope) {
  const bool processor = application.role == Role::processor;
  KeyValues values;
  if (!application.is_application()) {
    if (scope == application.scope()) values = application.settings;
    // A consumer without a group reads from the beginning.
    const bool reads = application.role == Role::consumer && scope == Scope::consumer;
    if (reads && !values.contains("group.id")) values.try_emplace("auto.offset.reset", "earliest");
    return values;
  }
  if (application.input.empty()) return values;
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
