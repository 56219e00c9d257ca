#include "scenarios/engine/narration/news.h"

#include "broker/controller/controller_events.h"
#include "broker/coordinators/coordinator_events.h"
#include "broker/log/log_events.h"
#include "broker/replication/partition_events.h"
#include "broker/topic_name.h"
#include "client/cluster/metadata_cache.h"
#include "client/consumer/consumer_events.h"
#include "client/producer/producer_events.h"
#include "scenarios/engine/apps/application_events.h"

namespace minikafka {

bool News::is_news(const Event& event, LogMemory& logs) {
  // The topics in which coordinators keep their state are replicated like any others.
  if (const auto* loaded = event.as<CoordinatorLoaded>()) return !loaded->ids.empty();
  const TopicPartition* partition = event.body->partition();
  if (partition != nullptr && is_internal_topic(partition->topic)) return false;
  return of_replication(event, logs) && of_coordination(event) && !is_taken_for_granted(event) &&
         !is_said_again(event);
}

// An automatic commit may fail again and again, and a last stable offset stays held.
bool News::is_said_again(const Event& event) {
  const auto* commit = event.as<CommitAnswered>();
  if (!event.is<StableOffsetHeld>() && (commit == nullptr || !commit->automatic)) {
    return false;
  }
  const std::string said = sentence(event);
  return std::exchange(last_said_[event.node], said) == said;
}

bool News::of_replication(const Event& event, LogMemory& logs) {
  if (const auto* became = event.as<BecameLeader>()) {
    may_think_it_leads_.insert({event.node, became->partition});
  }
  // That followers follow is no news. That a leader steps down is.
  if (const auto* became = event.as<BecameFollower>()) {
    return became->leader.known() && may_think_it_leads_.erase({event.node, became->partition}) > 0;
  }
  if (const auto* learned = event.as<LeaderLearned>()) {
    BrokerId& known = known_leaders_[{event.node, learned->partition}];
    return std::exchange(known, learned->leader) != learned->leader;
  }
  if (const auto* moved = event.as<WatermarkMoved>()) return logs.commit(event.node, *moved);
  if (const auto* ack = event.as<AckDecided>()) return ack->error != ErrorCode::none;
  if (const auto* reset = event.as<PositionReset>()) return reset->old_position.known();
  if (const auto* registered = event.as<BrokerRegistered>()) {
    return registered->arrival == Arrival::after_crash;
  }
  if (const auto* fenced = event.as<BrokerFenced>()) {
    return fenced->reason != FenceReason::shut_down;
  }
  // An election says already that its winner is the ISR.
  if (const auto* change = event.as<IsrChanged>()) {
    return !change->old_isr.empty() || change->isr.empty();
  }
  // A restarted leader must commit old records again.
  if (const auto* frozen = event.as<WatermarkFrozen>()) {
    return !logs.was_committed(event.node, frozen->partition);
  }
  return !event.is<ShutdownRequested, IsrExpandProposed>();
}

// Where a client and its coordinator say the same thing, only one of them is heard.
bool News::of_coordination(const Event& event) const {
  if (const auto* changed = event.as<TransactionChanged>()) {
    const bool opened = changed->to == TransactionState::ongoing && changed->from != changed->to;
    if (opened) return focus_.applications.empty();
    return changed->to == TransactionState::prepare_commit ||
           changed->to == TransactionState::prepare_abort;
  }
  // At any other point, the line before says where the application is.
  if (const auto* reached = event.as<PointReached>()) return reached->point == "halfway";
  if (event.is<StableOffsetHeld, StableOffsetMoved>()) {
    return focus_.read_committed.contains(event.body->partition()->topic);
  }
  if (const auto* started = event.as<RebalanceStarted>()) {
    return started->cause == RebalanceCause::joined;
  }
  return !event.is<GenerationStarted, GroupStabilised, OffsetsStored>();
}

bool News::is_taken_for_granted(const Event& event) const {
  // An application says in its own words what its clients do for it.
  if (const auto own = focus_.applications.find(event.node); own != focus_.applications.end()) {
    if (event.is<BatchAcked, ProducerIdAssigned, TransactionEndRequested>()) return true;
    const bool of_sink = event.is<ProducerInitialized, TransactionBegun, TransactionAdopted,
                                  TransactionEndReported, TransactionFailed>();
    if (of_sink && own->second == Role::job) return true;
  }
  if (focus_.on_replication) return false;
  if (const auto* sent = event.as<BatchSent>()) return sent->reason != SendReason::retry;
  return event.is<RecordQueued, Replicated, WatermarkMoved, LogSynced, LogLoaded, LeaderLearned,
                  BecameLeader, BecameFollower, IsrChanged>();
}

}  // namespace minikafka
