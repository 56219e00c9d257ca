#include "scenarios/engine/narration/focus.h"

namespace minikafka {
namespace {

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

Focus focus_of(const Script& script) {
  Focus focus;
  int partitions = 0;
  bool coordinated = false;
  for (const Line& line : script.lines) {
    if (const auto* topic = line.as<action::CreateTopic>()) partitions += topic->partitions;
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
