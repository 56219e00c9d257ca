#include "scenarios/views/story/step.h"

#include "client/producer/producer_config.h"
#include "scenarios/engine/script/configure.h"

namespace minikafka {
namespace {

// The two settings that decide most outcomes are stated even when they are only implied.
Terms producer_terms(KeyValues settings) {
  const Settings checked(Scope::producer, settings);
  const bool idempotent = ProducerConfig(checked).idempotent;
  settings.erase("acks");
  settings.erase("enable.idempotence");
  return with_settings({{fmt::format("acks={}", checked.text("acks")), "acks"},
                        {idempotent ? "idempotence on" : "idempotence off", "enable.idempotence"}},
                       settings);
}

// The option that decides most outcomes is stated even when it is only implied.
Terms client_terms(const action::AddClient& application) {
  KeyValues settings = application.settings;
  if (application.role == Role::producer) return producer_terms(settings);
  if (application.role == Role::consumer) {
    return with_settings({Term{"reads " + application.input}}, settings);
  }
  if (application.role == Role::service) return with_settings({Term{"takes payments"}}, settings);
  if (application.role == Role::database) return with_settings({Term{"keeps rows"}}, settings);
  const std::string option = application.role != Role::job  ? "commit"
                             : application.database.empty() ? "sink"
                                                            : "prepare";
  settings.erase(option);
  Terms terms{Term{"reads " + application.input}};
  if (!application.service.empty()) terms.push_back({"calls " + application.service});
  for (const std::string& place : {application.database, application.output}) {
    if (!place.empty()) terms.push_back({"writes " + place});
  }
  terms.push_back({fmt::format("{}={}", option, option_of(application, option)), option});
  return with_settings(terms, settings);
}

std::string placement(const action::CreateTopic& topic) {
  std::string text = count_of(topic.partitions.value_or(1), "partition");
  if (!topic.replicas.empty()) return text + ", replicas " + comma_list(topic.replicas);
  if (!topic.replication_factor) return text;
  return fmt::format("{}, replication.factor={}", text, *topic.replication_factor);
}

bool hinders_replication(const Line& line) {
  using enum action::NodeFault::Kind;
  const auto any_broker = [](const std::vector<NodeRef>& nodes) {
    return std::ranges::any_of(
        nodes, [](auto& node) { return node.name.empty() || broker_named(node.name).known(); });
  };
  if (const auto* cut = line.as<action::Cut>()) {
    return any_broker(cut->these) && any_broker(cut->those);
  }
  const auto* fault = line.as<action::NodeFault>();
  return fault != nullptr && any_broker(fault->nodes) &&
         (fault->kind == isolate || fault->kind == pause || fault->kind == power_off);
}

}  // namespace

Terms with_settings(Terms terms, const KeyValues& settings) {
  for (const auto& [key, value] : settings) terms.push_back({key + "=" + value, key});
  return terms;
}

std::string terms_text(const Terms& terms) { return join(transformed(terms, &Term::text), ", "); }

Introduction introduction(const Line& line) {
  if (const auto* launch = line.as<action::Launch>()) {
    const std::string nodes = count_of(launch->brokers, "broker") + " and a controller";
    return {"cluster", "", with_settings({Term{nodes}}, launch->settings)};
  }
  if (const auto* topic = line.as<action::CreateTopic>()) {
    return {"topic", topic->name, with_settings({Term{placement(*topic)}}, topic->settings)};
  }
  if (const auto* client = line.as<action::AddClient>()) {
    return {std::string(role_word(client->role)), client->name, client_terms(*client)};
  }
  const action::AddProgram& program = *line.as<action::AddProgram>();
  Terms terms{Term{(program.role == Role::producer ? "writes " : "reads ") +
                   join(program.topics, " and ")}};
  if (!program.output.empty()) terms.push_back({"writes " + program.output});
  return {std::string(role_word(program.role)), program_name, terms};
}

Focus focus_of(const Script& script) {
  Focus focus;
  std::int64_t partitions = 0;
  int by_default = 1;
  bool coordinated = program_in(script) != nullptr;
  for (const Line& line : script.lines) {
    if (const auto* launch = line.as<action::Launch>()) by_default = launch->default_partitions();
    if (const auto* topic = line.as<action::CreateTopic>()) {
      partitions += topic->partitions.value_or(by_default);
    }
    if (const auto* more = line.as<action::AddPartitions>()) partitions += more->total;
    const auto* client = line.as<action::AddClient>();
    if (client == nullptr) continue;
    KeyValues settings = client->settings;
    coordinated |= client->is_application() || settings.contains("transactional.id") ||
                   settings.contains("group.id");
    if (client->is_application()) {
      focus.applications[client->name] = client->role;
    } else if (settings["isolation.level"] == "read_committed") {
      focus.read_committed.insert(client->input);
    }
  }
  focus.name_partitions = partitions > 1;
  focus.on_replication = !coordinated || std::ranges::any_of(script.lines, hinders_replication);
  return focus;
}

}  // namespace minikafka
