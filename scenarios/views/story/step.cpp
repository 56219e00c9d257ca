#include "scenarios/views/story/step.h"

#include "client/producer/producer_config.h"
#include "common/events/wording.h"
#include "scenarios/engine/script/configure.h"

namespace minikafka {
namespace {

using Kind = action::NodeFault::Kind;

std::string titles(const std::vector<NodeRef>& nodes) {
  BrokerIds brokers;
  std::vector<std::string> names;
  for (const NodeRef& node : nodes) {
    if (broker_named(node.name).known()) {
      brokers.push_back(broker_named(node.name));
    } else {
      names.push_back(node.name == controller_name ? "the controller" : node.name);
    }
  }
  if (!brokers.empty()) names.insert(names.begin(), brokers_text(brokers));
  return join(names, " and ");
}

bool has_disk(const NodeRef& node) {
  return node.name == controller_name || broker_named(node.name).known();
}

std::string node_fault_text(const action::NodeFault& fault) {
  const auto say = [&](const char* of_one, const char* of_several) {
    return fault.nodes.size() == 1 ? of_one : of_several;
  };
  switch (fault.kind) {
    case Kind::crash:
      if (std::ranges::all_of(fault.nodes, has_disk)) {
        return say("crashes: its memory is gone, its files remain",
                   "crash: their memory is gone, their files remain");
      }
      return say("crashes, and all that it held in memory is gone",
                 "crash, and all that they held in memory is gone");
    case Kind::power_off:
      return say("loses power, and loses all that was not synced to disk",
                 "lose power, and lose all that was not synced to disk");
    case Kind::sync:
      return say("has its files written to disk by the operating system",
                 "have their files written to disk by the operating system");
    case Kind::stop: return say("is asked to shut down", "are asked to shut down");
    case Kind::start:
      if (fault.nodes.size() == 1 && fault.nodes[0].name == program_name) {
        return "gets a new instance";
      }
      return say("starts again", "start again");
    case Kind::pause: return say("is paused", "are paused");
    case Kind::resume: return say("resumes", "resume");
    case Kind::isolate: break;
  }
  return say("is cut off from every other node", "are cut off from every other node");
}

std::string message_fault_text(const action::Arm& arm) {
  const MessageFault& fault = arm.fault;
  constexpr std::array verbs{"lose", "hold", "reject"};
  return fmt::format(
      "will {} the next {}{} {}{}{}{}", verbs.at(static_cast<int>(fault.action)),
      fault.count > 1 ? fmt::format("{} ", fault.count) : "", find_api(fault.api_key)->name,
      fault.direction == Direction::request ? "request" : "response", fault.count > 1 ? "s" : "",
      fault.from.empty() ? "" : " from " + node_title(fault.from),
      fault.to.empty() ? "" : " to " + node_title(fault.to));
}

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
Terms application_terms(const action::AddApplication& application) {
  KeyValues settings = application.settings;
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

bool may_be_broker(const NodeRef& node) {
  return node.name.empty() || broker_named(node.name).known();
}

bool hinders_replication(const Line& line) {
  using enum action::NodeFault::Kind;
  const auto any_broker = [](const auto& nodes) {
    return std::ranges::any_of(nodes, may_be_broker);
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

std::string terms_text(const Terms& terms) {
  std::string text;
  for (const Term& term : terms) text += (text.empty() ? "" : ", ") + term.text;
  return text;
}

Introduction introduction(const Line& line) {
  if (const auto* launch = line.as<action::Launch>()) {
    const std::string nodes = count_of(launch->brokers, "broker") + " and a controller";
    return {"cluster", "", with_settings({Term{nodes}}, launch->settings)};
  }
  if (const auto* topic = line.as<action::CreateTopic>()) {
    return {"topic", topic->name, with_settings({Term{placement(*topic)}}, topic->settings)};
  }
  if (const auto* program = line.as<action::AddProgram>()) {
    Terms terms;
    if (!program->input.empty()) terms.push_back({"reads " + program->input});
    if (!program->output.empty()) terms.push_back({"writes " + program->output});
    return {std::string(role_word(program->role)), program_name, terms};
  }
  if (const auto* added = line.as<action::AddApplication>()) {
    return {std::string(role_word(added->role)), added->name, application_terms(*added)};
  }
  const auto& client = std::get<action::AddClient>(line.action);
  return {std::string(scope_name(client.kind)), client.name,
          client.kind == Scope::producer
              ? producer_terms(client.settings)
              : with_settings({Term{"reads " + client.topic}}, client.settings)};
}

std::optional<Step> step_of(const Line& line, Duration time) {
  const auto network = [&](std::string text) {
    return Step{time, "network", std::move(text), true};
  };
  if (line.is_setup()) {
    const Introduction added = introduction(line);
    return Step{time, "script", fmt::format("adds the {} {}", added.kind, added.text())};
  }
  if (const auto* send = line.as<action::Send>()) {
    if (send->labels.size() <= most_records_told) return std::nullopt;
    const std::string pace = send->every > 0us ? ", one every " + duration_text(send->every) : "";
    return Step{time, send->producer, "is asked to send " + name_values(send->labels) + pace};
  }
  if (const auto* more = line.as<action::AddPartitions>()) {
    return Step{time, "script",
                fmt::format("adds partitions to {}, so that it has {}", more->topic, more->total)};
  }
  if (const auto* poison = line.as<action::Poison>()) {
    return Step{time, poison->processor,
                "will never be able to handle " + name_values(poison->labels), true};
  }
  if (const auto* flush = line.as<action::Flush>(); flush != nullptr && flush->close) {
    return Step{time, flush->producer, "is asked to flush and close"};
  }
  if (const auto* fault = line.as<action::NodeFault>()) {
    const std::vector<NodeRef>& nodes = fault->nodes;
    return Step{time, nodes.size() == 1 ? node_title(nodes[0].name) : titles(nodes),
                node_fault_text(*fault), true};
  }
  if (const auto* cut = line.as<action::Cut>()) {
    return network(fmt::format("cuts {} off from {}", titles(cut->these), titles(cut->those)));
  }
  if (const auto* delay = line.as<action::Delay>()) {
    return network(fmt::format("delays all that goes from {} to {} by {}", titles({delay->from}),
                               titles({delay->to}), duration_text(delay->latency)));
  }
  if (const auto* arm = line.as<action::Arm>()) return network(message_fault_text(*arm));
  if (line.as<action::Heal>() != nullptr) return network("has no more cuts or delays");
  return std::nullopt;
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
    if (const auto* application = line.as<action::AddApplication>()) {
      focus.applications[application->name] = application->role;
    }
    const auto* client = line.as<action::AddClient>();
    if (client == nullptr) continue;
    const KeyValues& settings = client->settings;
    coordinated =
        coordinated || settings.contains("transactional.id") || settings.contains("group.id");
    const auto isolation = settings.find("isolation.level");
    if (isolation != settings.end() && isolation->second == "read_committed") {
      focus.read_committed.insert(client->topic);
    }
  }
  focus.name_partitions = partitions > 1;
  focus.on_replication = (!coordinated && focus.applications.empty()) ||
                         std::ranges::any_of(script.lines, hinders_replication);
  return focus;
}

}  // namespace minikafka
