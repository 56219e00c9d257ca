// What a script is about, and so which steps of its runs can decide something.
//
// It is worked out from the script, and not from a run. So a story can be told while it happens,
// and all variants of a lesson are told alike.
#include "broker/coordinators/coordinator_events.h"
#include "broker/partition/partition_events.h"
#include "client/consumer/consumer_events.h"
#include "client/producer/producer_events.h"
#include "common/protocol/fetch.h"
#include "scenarios/engine/apps/application_events.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/views/story/step.h"

namespace minikafka {
namespace {

// If clients have coordinators, a broker's crash is there to move those, and not to hold up a copy.
bool hinders_replication(const Line& line, bool coordinated) {
  using enum NodeAction;
  const auto any_broker = [](const std::vector<NodeRef>& nodes) {
    return std::ranges::any_of(
        nodes, [](auto& node) { return node.name.empty() || broker_named(node.name).known(); });
  };
  if (const auto* cut = line.as<action::Cut>()) {
    return any_broker(cut->these) && any_broker(cut->those);
  }
  if (const auto* arm = line.as<action::Arm>()) {
    return arm->fault.api_key == FetchRequest::api.key && any_broker({arm->from}) &&
           any_broker({arm->to});
  }
  if (const auto* fault = line.as<action::NodeFault>()) {
    const bool moves_coordinators = coordinated && (fault->kind == crash || fault->kind == stop);
    return line.is_fault() && any_broker(fault->nodes) && !moves_coordinators;
  }
  return line.is_fault() && !coordinated;
}

void add_topics(const Script& script, Focus& focus) {
  const action::Launch& launch = *actions_in<action::Launch>(script.lines).front();
  std::size_t partitions = actions_in<action::AddPartitions>(script.lines).size();
  focus.replicated = launch.settings.contains("default.replication.factor");
  for (const action::CreateTopic* topic : actions_in<action::CreateTopic>(script.lines)) {
    partitions += topic->partitions.value_or(launch.default_partitions());
    focus.replicated |= topic->replicas.size() > 1 || topic->replication_factor > 1;
  }
  focus.name_partitions = partitions > 1;
}

// Returns whether any of them has a coordinator.
bool add_clients(const Script& script, Focus& focus) {
  std::set<std::string> groups;
  bool transactional = false;
  for (const action::AddClient* client : actions_in<action::AddClient>(script.lines)) {
    KeyValues consumer = client_settings_of(*client, Scope::consumer);
    if (consumer.contains("group.id")) {
      focus.on_membership |= !groups.insert(consumer["group.id"]).second;
    }
    transactional |= client->settings.contains("transactional.id");
    for (const char* key : {"linger.ms", "batch.size", "buffer.memory"}) {
      focus.on_batching |= client->settings.contains(key);
    }
    focus.has_readers |= !client->input.empty();
    focus.on_effects |= client->role == Role::service;
    if (client->is_application()) {
      focus.applications[client->name] = client->role;
      focus.outputs.insert({client->output, option_of(*client, dead_letters_option)});
    } else if (consumer["isolation.level"] == "read_committed") {
      focus.read_committed.insert(client->input);
    }
  }
  return transactional || !groups.empty() || !focus.applications.empty();
}

// What a crash takes from a producer is what it has not sent.
bool stops_producer(const Script& script, const Line& line) {
  const auto* fault = line.as<action::NodeFault>();
  const auto is_hit = [&](const action::AddClient* client) {
    return client->role == Role::producer && any_has(fault->nodes, &NodeRef::name, client->name);
  };
  return fault != nullptr &&
         std::ranges::any_of(actions_in<action::AddClient>(script.lines), is_hit);
}

}  // namespace

Focus focus_of(const Script& script) {
  Focus focus{.basics = !actions_in<action::Basics>(script.lines).empty(),
              .on_replication = false,
              .on_batching = false,
              .on_retries = false,
              .on_membership = false,
              .on_numbers = false};
  add_topics(script, focus);
  const bool coordinated = add_clients(script, focus) || program_in(script) != nullptr;
  for (const Line& line : script.lines) {
    const auto* arm = line.as<action::Arm>();
    focus.on_replication |= hinders_replication(line, coordinated);
    focus.on_batching |= !coordinated && stops_producer(script, line);
    focus.on_retries |=
        !coordinated && arm != nullptr && arm->fault.api_key == ProduceRequest::api.key;
  }
  focus.on_batching &= focus.applications.empty();
  // If nothing fails, the usual way of a record is all that there is to see.
  const bool quiet = !coordinated && std::ranges::none_of(script.lines, &Line::is_fault);
  if (quiet && focus.replicated && !focus.basics) focus.on_replication = focus.on_batching = true;
  return focus;
}

bool Focus::is_minor(const Step& step) const {
  const Event& event = *step.event;
  if (step.importance() == Importance::warning || step.error() != ErrorCode::none) return false;
  if (step.is<RecordQueued>()) return !on_batching;
  if (step.is<BatchSent>() && step.about() != Subject::attempt) return !on_batching && !on_retries;
  if (step.is<Replicated>() && basics) return false;
  if (step.about() == Subject::replication) return !on_replication;
  if (step.about() == Subject::membership) return !on_membership;
  const bool of_stable_offset = step.is<StableOffsetHeld, StableOffsetMoved>();
  if (of_stable_offset && !read_committed.contains(event.body->partition()->topic)) return true;
  if (step.is<PositionReset>()) return basics || on_effects;
  // Its producer's callback decides something only if a fault can reach the record on its way in.
  const bool on_way_in = on_replication || on_retries || on_batching || basics;
  if (step.is<BatchAcked>()) {
    return applications.contains(event.node) || (!on_way_in && has_readers);
  }
  if (applications.empty()) return false;
  if (step.is<Appended>()) {
    return on_effects || (!on_way_in && !outputs.contains(event.body->partition()->topic));
  }
  if (on_effects && step.is<MemberRemoved, PointReached>()) return true;

  // An application says in its own words what its clients and their coordinators do for it.
  const bool of_transaction =
      step.about() == Subject::transaction || step.about() == Subject::offsets;
  if (is_server(event.node)) return of_transaction || step.is<StableOffsetHeld>();
  if (!applications.contains(event.node)) return false;
  if (applications.at(event.node) == Role::job && of_transaction) return true;
  return step.is<ProducerIdAssigned, ProducerInitialized, TransactionEndRequested>() ||
         (on_effects && step.is<TransactionBegun, OffsetsSent>());
}

}  // namespace minikafka
