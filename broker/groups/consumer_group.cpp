// consumer_group.cpp: a rebalance that stops nobody (KIP-848), from the coordinator's side.
//
//   member A, who has 0 and 1        coordinator             member B (new)
//        |                                | <-- heartbeat: epoch 0 -- |   targets: A 0, B 1
//        |                                | -- epoch 3, nothing ----> |   A still has 1
//        | -- heartbeat: I own 0, 1 ----> |                           |
//        | <-- epoch 2, own only 0 ------ |                           |   A commits for 1
//        | -- heartbeat: I own 0 -------> |                           |   1 is free
//        | <-- epoch 3 ------------------ | <-- heartbeat ----------- |
//        |                                | -- epoch 3, own 1 ------> |
//
// No request waits for another member, so a slow one delays only the partitions that it must give
// up. Every heartbeat takes the same steps, on a copy of the group:
//
//   (1) Is the sender who it says, and at the epoch that it says?
//   (2) Note its subscription. If the partitions must be shared out again, raise the group's epoch.
//   (3) If the targets are older than that epoch, compute new ones.      target_assignment.h
//   (4) Take this member one step nearer to its target.                  reconciliation.h
//   (5) Append what has changed. Only then does the copy become the group.
//
// The answer waits until (5) is replicated. So a new coordinator goes on from the middle of a
// rebalance, where that of a classic group must start it again.
//
// Invariant: no member hears of an epoch or a partition that a new coordinator would not know of.
// In Kafka:  GroupMetadataManager.consumerGroupHeartbeat, ConsumerGroup.
#include "broker/groups/consumer_group.h"

#include "broker/groups/consumer_group_events.h"
#include "broker/groups/target_assignment.h"

namespace minikafka {

ConsumerGroup::ConsumerGroup(std::string id, BrokerContext& broker, Append append,
                             std::optional<StoredConsumerGroup> stored)
    : id_(std::move(id)),
      broker_(broker),
      append_(std::move(append)),
      exists_(stored.has_value()),
      group_(std::move(stored).value_or(StoredConsumerGroup())) {
  for (const auto& [member_id, member] : group_.members) restart_clocks(member_id);
}

ConsumerGroupHeartbeatResponse ConsumerGroup::heartbeat(
    const ConsumerGroupHeartbeatRequest& request, const std::string& client_id) {
  const std::string& member_id = request.member_id;
  if (!request.member_epoch.known()) {
    const ErrorCode error = leave(request);
    if (error != ErrorCode::none) return {error};
    return {.member_id = member_id, .member_epoch = request.member_epoch};
  }
  const auto reported = request.owned ? ReportedPartitions(ids_in(*request.owned)) : std::nullopt;
  const Decision<ErrorCode> check = check_heartbeat(request, reported);
  if (check.value != ErrorCode::none) {
    broker_.events.emit(HeartbeatRefused{id_, client_id, check.value}, check.where);
    return {check.value};
  }

  StoredConsumerGroup next = group_;
  update_subscription(next, request, client_id);
  update_targets(next);
  Member& member = next.members.at(member_id);
  const Decision<MemberAssignment> step =
      reconcile(member.current, target_of(next, member), reported);
  const bool has_changed = step->assigned != member.current.assigned;
  member.current = step.value;
  if (const ErrorCode error = change_to(next); error != ErrorCode::none) return {error};
  tell_changes(next, member_id, step.where);
  restart_clocks(member_id);

  const auto interval = broker_.config.settings.integer("group.consumer.heartbeat.interval.ms");
  ConsumerGroupHeartbeatResponse response{.member_id = member_id,
                                          .member_epoch = step->epoch,
                                          .heartbeat_interval_ms = static_cast<int>(interval)};
  // A member that leaves nothing out has just joined, or has lost an answer.
  const bool is_full = request.rebalance_timeout_ms != -1 && reported &&
                       (request.topics.has_value() || request.regex.has_value());
  if (has_changed || is_full) response.assignment = {by_topic_id(ids_in(step->assigned))};
  return response;
}

// (1) In a classic group, the newer of two processes with one instance id wins. Here the older
// does, until it has said that it stops, or its session has ended.
Decision<ErrorCode> ConsumerGroup::check_heartbeat(const ConsumerGroupHeartbeatRequest& request,
                                                   const ReportedPartitions& reported) const {
  if (request.member_epoch == joining_epoch) {
    const Member* holder = find(holder_of(request.instance_id));
    if (holder == nullptr || holder->current.epoch == away_epoch) return ErrorCode::none;
    return ErrorCode::unreleased_instance_id;
  }
  const ErrorCode error = check_identity({request.member_id, request.instance_id});
  if (error != ErrorCode::none) return error;
  return check_heartbeat_epoch(find(request.member_id)->current, request.member_epoch, reported);
}

// (2) A static member that is back takes over its old subscription, target and partitions. So it
// changes nothing, and the others notice nothing.
void ConsumerGroup::update_subscription(StoredConsumerGroup& next,
                                        const ConsumerGroupHeartbeatRequest& request,
                                        const std::string& client_id) const {
  const std::string holder = holder_of(request.instance_id);
  if (request.member_epoch == joining_epoch && !holder.empty()) {
    Member successor = next.members.extract(holder).mapped();
    successor.current.epoch = successor.current.previous_epoch = joining_epoch;
    next.members[request.member_id] = successor;
  }
  Member& member = next.members[request.member_id];
  const std::vector<std::string> old_topics = member.topics;
  member.client_id = client_id;
  if (request.instance_id) member.instance_id = request.instance_id;
  if (request.assignor) member.assignor = request.assignor;
  if (request.rebalance_timeout_ms != -1) {
    member.rebalance_timeout_ms = request.rebalance_timeout_ms;
  }
  if (request.topics) {
    const std::set<std::string> topics(request.topics->begin(), request.topics->end());
    member.topics.assign(topics.begin(), topics.end());
  }

  next.topics_hash = hash_of_topics(next, broker_.metadata);
  if (member.topics != old_topics || next.topics_hash != group_.topics_hash ||
      chosen_assignor(next) != chosen_assignor(group_)) {
    next.epoch = next.epoch + 1;
  }
}

// (3) Consumers tend to start together. Those that join within one interval share one computation.
void ConsumerGroup::update_targets(StoredConsumerGroup& next) const {
  const auto interval = broker_.config.settings.integer("group.consumer.assignment.interval.ms");
  const Timestamp now = broker_.clock.wall_time();
  const bool too_soon = interval > 0 && next.target_time != 0 && now < next.target_time + interval;
  if (next.target_epoch >= next.epoch || too_soon) return;
  compute_targets(next, broker_.metadata);
  next.target_time = now;
}

// (4) A member gives up a topic that it no longer wants at once, even if its target is older.
MemberTarget ConsumerGroup::target_of(const StoredConsumerGroup& next, const Member& member) const {
  std::vector<TopicPartition> wanted = partitions_named(member.target, broker_.metadata);
  std::erase_if(wanted, [&](const auto& each) { return !contains(member.topics, each.topic); });
  MemberTarget target{next.target_epoch, ids_of(wanted, broker_.metadata)};
  for (const PartitionId& partition : target.partitions) {
    if (member.current.assigned.contains(partition)) continue;
    for (const auto& [id, other] : next.members) {
      const bool holds =
          other.current.assigned.contains(partition) || other.current.revoking.contains(partition);
      if (holds && &other != &member) target.held_by_others.insert(partition);
    }
  }
  return target;
}

// (5) If the append is refused, the group is as it was, and the member tries again.
ErrorCode ConsumerGroup::change_to(StoredConsumerGroup& next) {
  const auto records = records_between(id_, exists_ ? &group_ : nullptr, &next);
  const ErrorCode error = records.empty() ? ErrorCode::none : append_(records);
  if (error != ErrorCode::none) return error;
  exists_ = true;
  std::swap(group_, next);
  std::erase_if(clocks_, [this](const auto& entry) { return find(entry.first) == nullptr; });
  return ErrorCode::none;
}

// A static member that is away keeps its partitions until its session ends. Its successor starts
// from epoch 0, and so must the partitions.
ErrorCode ConsumerGroup::leave(const ConsumerGroupHeartbeatRequest& request) {
  ErrorCode error = check_identity({request.member_id, request.instance_id});
  if (error != ErrorCode::none) return error;
  if (request.member_epoch != away_epoch) return remove(request.member_id, RemovalReason::left);
  StoredConsumerGroup next = group_;
  MemberAssignment& current = next.members.at(request.member_id).current;
  current.epoch = away_epoch;
  current.revoking.clear();
  for (auto& [partition, epoch] : current.assigned) epoch = joining_epoch;
  error = change_to(next);
  if (error != ErrorCode::none) return error;
  clocks_.at(request.member_id).revocation.cancel();
  broker_.events.emit(StaticMemberAway{id_, find(request.member_id)->client_id});
  return ErrorCode::none;
}

ErrorCode ConsumerGroup::evict(const MemberIdentity& who) {
  const std::string member_id = who.member_id.empty() ? holder_of(who.instance_id) : who.member_id;
  const ErrorCode error = check_identity({member_id, who.instance_id});
  return error != ErrorCode::none ? error : remove(member_id, RemovalReason::removed_by_tool);
}

// Its partitions are free at once. The others get them as their next heartbeats take (3) and (4).
ErrorCode ConsumerGroup::remove(const std::string& member_id, RemovalReason reason,
                                Duration timeout) {
  StoredConsumerGroup next = group_;
  const std::string client_id = next.members.extract(member_id).mapped().client_id;
  next.epoch = next.epoch + 1;
  next.topics_hash = hash_of_topics(next, broker_.metadata);
  if (next.members.empty()) {
    next.target_epoch = next.epoch;
    next.target_time = 0;
  }
  const ErrorCode error = change_to(next);
  if (error != ErrorCode::none) return error;
  broker_.events.emit(MemberRemoved{id_, client_id, reason, timeout});
  if (group_.members.empty()) tell_targets();
  return ErrorCode::none;
}

// Two clocks remove a member. Its session ends if heartbeats stop: the process is dead or cut off.
// The other runs while it should give up a partition: the process lives, but does not poll.
void ConsumerGroup::restart_clocks(const std::string& member_id) {
  const Member& member = *find(member_id);
  Clocks& clocks = clocks_.try_emplace(member_id, broker_.clock).first->second;
  const Duration session = broker_.config.settings.millis("group.consumer.session.timeout.ms");
  remove_after(clocks.session, session, member_id, RemovalReason::consumer_session_expired,
               session);
  if (member.current.revoking.empty()) return clocks.revocation.cancel();
  if (clocks.revocation.waiting()) return;
  const Duration limit = std::chrono::milliseconds(member.rebalance_timeout_ms);
  remove_after(clocks.revocation, limit, member_id, RemovalReason::did_not_revoke, limit);
}

void ConsumerGroup::remove_after(Timer& timer, Duration delay, const std::string& member_id,
                                 RemovalReason reason, Duration timeout) {
  timer.start(delay, [=, this, &timer] {
    if (remove(member_id, reason, timeout) == ErrorCode::none) return;
    remove_after(timer, 500ms, member_id, reason, timeout);  // The log takes no writes just now.
  });
}

Decision<ErrorCode> ConsumerGroup::check_commit(const MemberIdentity& who, GroupEpoch epoch,
                                                const PartitionIds& partitions,
                                                bool in_transaction) const {
  // Those who are no members may commit when they may in a classic group.
  if (!epoch.known() && group_.members.empty()) return ErrorCode::none;
  if (!epoch.known() && in_transaction && who.member_id.empty() && !who.instance_id) {
    return ErrorCode::none;
  }
  // It was evicted, and another may have its partitions. Its work is done all the same.
  const Member* member = find(who.member_id);
  if (member == nullptr) return ErrorCode::unknown_member_id;
  Decision<ErrorCode> check = check_commit_epoch(member->current, epoch, partitions);
  // Producers know only the classic word for it.
  if (in_transaction && check.value != ErrorCode::none) check.value = ErrorCode::illegal_generation;
  return check;
}

GroupState ConsumerGroup::state() const {
  if (group_.members.empty()) return GroupState::empty;
  if (group_.target_epoch < group_.epoch) return GroupState::assigning;
  const bool all_arrived = std::ranges::all_of(group_.members, [this](const auto& entry) {
    const MemberAssignment& current = entry.second.current;
    return current.state == MemberAssignment::State::stable && current.epoch == group_.target_epoch;
  });
  return all_arrived ? GroupState::stable : GroupState::reconciling;
}

bool ConsumerGroup::is_subscribed(const std::string& topic) const {
  return std::ranges::any_of(
      group_.members, [&](const auto& entry) { return contains(entry.second.topics, topic); });
}

const ConsumerGroup::Member* ConsumerGroup::find(const std::string& member_id) const {
  const auto found = group_.members.find(member_id);
  return found == group_.members.end() ? nullptr : &found->second;
}

std::string ConsumerGroup::holder_of(const NullableString& instance_id) const {
  for (const auto& [id, member] : group_.members) {
    if (instance_id && member.instance_id == instance_id) return id;
  }
  return "";
}

ErrorCode ConsumerGroup::check_identity(const MemberIdentity& who) const {
  const std::string member_id = who.instance_id ? holder_of(who.instance_id) : who.member_id;
  if (find(member_id) == nullptr) return ErrorCode::unknown_member_id;
  return member_id == who.member_id ? ErrorCode::none : ErrorCode::fenced_instance_id;
}

}  // namespace minikafka
