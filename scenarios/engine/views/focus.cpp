#include "scenarios/engine/views/focus.h"

#include "broker/topic_name.h"
#include "common/base/format.h"
#include "common/events/all_events.h"
#include "common/events/sentence.h"
#include "scenarios/engine/views/log_memory.h"

namespace minikafka {
namespace {

bool needs_coordinator(const Line& line) {
  const auto* client = line.as<action::AddClient>();
  if (client == nullptr) return line.as<action::AddApplication>() != nullptr;
  return client->settings.contains("group.id") || client->settings.contains("transactional.id");
}

bool may_trouble_brokers(const Line& line) {
  const auto* fault = line.as<action::NodeFault>();
  if (fault == nullptr)
    return line.as<action::Cut>() != nullptr || line.as<action::Delay>() != nullptr;
  return std::ranges::any_of(fault->nodes, [](const NodeRef& node) {
    return node.name.empty() || node.name == controller_name || broker_named(node.name).known();
  });
}

bool is_of_internal_topic(const Event& event) {
  bool internal = false;
  AllEvents::visit(event, [&](const auto& what) {
    if constexpr (requires { what.partition.topic; }) {
      internal = is_internal_topic(what.partition.topic);
    }
  });
  return internal;
}

}  // namespace

Focus::Focus(const Script& script)
    : hides_replication_(std::ranges::any_of(script.lines, needs_coordinator) &&
                         std::ranges::none_of(script.lines, may_trouble_brokers)) {
  for (const Line& line : script.lines) {
    const auto* application = line.as<action::AddApplication>();
    if (application != nullptr && application->role == Role::job) jobs_.insert(application->name);
  }
}

bool Focus::is_beside_the_point(const Event& event) {
  if (const auto* loaded = event.as<CoordinatorLoaded>()) return loaded->ids.empty();
  if (is_of_internal_topic(event)) return !is_one_of<LeaderElected, WatermarkFrozen>(event);
  if (says_nothing_new(event)) return true;
  // A job's sink tells these in its own words.
  if (jobs_.contains(event.node) &&
      is_one_of<ProducerInitialized, TransactionBegun, TransactionEndRequested,
                TransactionEndReported, TransactionFailed>(event)) {
    return true;
  }
  if (!hides_replication_) return false;
  if (const auto* sent = event.as<BatchSent>()) return sent->reason != SendReason::retry;
  if (const auto* changed = event.as<TransactionChanged>()) {
    return changed->cause == TransactionCause::initialised;
  }
  return is_one_of<RecordQueued, Replicated, WatermarkMoved, BatchAcked, ProducerIdAssigned,
                   GenerationStarted, PartitionsAssigned>(event);
}

// An idle consumer commits the same offset again and again, and a last stable offset stays held.
bool Focus::says_nothing_new(const Event& event) {
  std::string subject;
  if (const auto* held = event.as<StableOffsetHeld>()) subject = fmt::format("{}", held->partition);
  if (const auto* stored = event.as<OffsetsStored>(); stored != nullptr && !stored->pending) {
    subject = "member " + stored->member;
  }
  if (const auto* commit = event.as<CommitAnswered>(); commit != nullptr && commit->automatic) {
    subject = "client " + event.node;
  }
  if (subject.empty()) return false;
  const std::string said = deed(event);
  return std::exchange(last_said_[subject], said) == said;
}

}  // namespace minikafka
