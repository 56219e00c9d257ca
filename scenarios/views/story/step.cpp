#include "scenarios/views/story/step.h"

#include "client/producer/producer_config.h"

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
  if (application.role == Role::service) return with_settings({Term{"takes payments"}}, settings);
  if (application.role == Role::database) return with_settings({Term{"keeps rows"}}, settings);
  Terms terms{Term{"reads " + application.input}};
  if (application.role == Role::consumer) return with_settings(terms, settings);
  const std::string option = application.role != Role::job  ? "commit"
                             : application.database.empty() ? "sink"
                                                            : "prepare";
  settings.erase(option);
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

}  // namespace

Terms with_settings(Terms terms, const KeyValues& settings) {
  for (const auto& [key, value] : settings) terms.push_back({key + "=" + value, key});
  return terms;
}

std::string terms_text(const Terms& terms) { return join(transformed(terms, &Term::text), ", "); }

Introduction introduction(const Line& line, bool basics) {
  if (const auto* launch = line.as<action::Launch>()) {
    const std::string nodes =
        count_of(launch->brokers, "broker") + (basics ? "" : " and a controller");
    return {"cluster", "", with_settings({Term{nodes}}, launch->settings)};
  }
  if (const auto* topic = line.as<action::CreateTopic>()) {
    if (basics && placement(*topic) == "1 partition") {
      return {"topic", topic->name, {Term{"keeps records"}}};
    }
    return {"topic", topic->name, with_settings({Term{placement(*topic)}}, topic->settings)};
  }
  if (const auto* client = line.as<action::AddClient>()) {
    if (basics && client->role == Role::producer) {
      return {"producer", client->name, {Term{"sends records"}}};
    }
    return {enum_word(client->role), client->name, client_terms(*client)};
  }
  const action::AddProgram& program = *line.as<action::AddProgram>();
  Terms terms{Term{(program.role == Role::producer ? "writes " : "reads ") +
                   join(program.topics, " and ")}};
  if (!program.output.empty()) terms.push_back({"writes " + program.output});
  return {enum_word(program.role), program_name, terms};
}

}  // namespace minikafka
