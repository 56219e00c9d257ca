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

std::string message_fault_text(const MessageFault& fault) {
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

Introduction introduce(const action::Launch& launch) {
  const std::string nodes = count_of(launch.brokers, "broker") + " and a controller";
  return {"cluster", "", with_settings({Term{nodes}}, launch.settings)};
}

Introduction introduce(const action::CreateTopic& topic) {
  return {"topic", topic.name, with_settings({Term{placement(topic)}}, topic.settings)};
}

Introduction introduce(const action::AddClient& client) {
  if (client.kind == Scope::producer) {
    return {"producer", client.name, producer_terms(client.settings)};
  }
  return {"consumer", client.name, with_settings({Term{"reads " + client.topic}}, client.settings)};
}

Introduction introduce(const action::AddApplication& added) {
  return {std::string(role_word(added.role)), added.name, application_terms(added)};
}

Introduction introduce(const action::AddProgram& program) {
  Terms terms;
  if (!program.input.empty()) terms.push_back({"reads " + program.input});
  if (!program.output.empty()) terms.push_back({"writes " + program.output});
  return {std::string(role_word(program.role)), program_name, terms};
}

// Who does what. Each kind of action must have a tell(), or step_of() does not compile.
using Sentence = std::pair<std::string, std::string>;

template <class Setup>
  requires requires(Setup setup) { introduce(setup); }
Sentence tell(const Setup& setup) {
  const Introduction added = introduce(setup);
  return {"script", fmt::format("adds the {} {}", added.kind, added.text())};
}

// These do nothing to the cluster, or events say what they do.
Sentence tell(const OneOf<action::Title, action::Seed, action::Variant, action::Say, action::Note,
                          action::Ask, action::Expect, action::Wait, action::WaitUntil,
                          action::Settle, action::Transact, action::StartCheckpoint,
                          action::FaultAtPoint, action::Release> auto& /*action*/) {
  return {};
}

Sentence tell(const action::Send& send) {
  if (send.labels.size() <= most_records_told) return {};
  const std::string pace = send.every > 0us ? ", one every " + duration_text(send.every) : "";
  return {send.producer, "is asked to send " + name_values(send.labels) + pace};
}

Sentence tell(const action::AddPartitions& more) {
  return {"script",
          fmt::format("adds partitions to {}, so that it has {}", more.topic, more.total)};
}

Sentence tell(const action::Poison& poison) {
  return {poison.processor, "will never be able to handle " + name_values(poison.labels)};
}

Sentence tell(const action::Flush& flush) {
  return {flush.close ? flush.producer : "", "is asked to flush and close"};
}

Sentence tell(const action::NodeFault& fault) {
  const std::vector<NodeRef>& nodes = fault.nodes;
  return {nodes.size() == 1 ? node_title(nodes[0].name) : titles(nodes), node_fault_text(fault)};
}

Sentence tell(const action::Cut& cut) {
  return {"network", fmt::format("cuts {} off from {}", titles(cut.these), titles(cut.those))};
}

Sentence tell(const action::Delay& delay) {
  return {"network", fmt::format("delays all that goes from {} to {} by {}", titles({delay.from}),
                                 titles({delay.to}), duration_text(delay.latency))};
}

Sentence tell(const action::Arm& arm) { return {"network", message_fault_text(arm.fault)}; }

Sentence tell(const action::Heal& /*heal*/) { return {"network", "has no more cuts or delays"}; }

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
  const auto of_setup = [](const auto& action) {
    if constexpr (requires { introduce(action); }) return introduce(action);
    return Introduction{};
  };
  return std::visit(of_setup, line.action);
}

std::optional<Step> step_of(const Line& line, Duration time) {
  const auto [who, text] = std::visit([](const auto& action) { return tell(action); }, line.action);
  if (who.empty()) return std::nullopt;
  return Step{time, who, text, line.is_fault() || line.purpose == Purpose::repair};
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
