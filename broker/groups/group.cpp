// group.cpp: one rebalance, from the coordinator's side. The states are drawn in group.h.
//
//   member A (group leader)     coordinator            member B (new)
//        |                           | <-- JoinGroup ------ |   (1) PreparingRebalance
//        | -- Heartbeat -----------> |                      |
//        | <-- REBALANCE_IN_PROGRESS |                      |       A commits, and stops reading
//        | -- JoinGroup -----------> |                      |
//        | <-- everyone's topics --- | -- generation -----> |   (2) CompletingRebalance
//        | -- SyncGroup: the plan -> | <-- SyncGroup ------ |   (3) the plan is stored
//        | <-- A's partitions ------ | -- B's partitions -> |   (4) Stable
//
// Nobody gets a partition at (4) until everyone has given up theirs at (2), or has been removed.
// The coordinator never reads the plan: it only passes on what the group leader has made.
#include "broker/groups/group.h"

#include "broker/coordinators/coordinator_events.h"
#include "common/protocol/groups.h"

namespace minikafka {

Group::Group(std::string id, Events& events, Duration initial_delay)
    : id_(std::move(id)), events_(events), initial_delay_(initial_delay) {}

void Group::join(const JoinGroupRequest& request, const JoinContext& context, OnJoined reply,
                 Time now) {
  if (!accepts_protocols(request)) {
    return reply({ErrorCode::inconsistent_group_protocol, request.member_id});
  }
  const bool has_id = !request.member_id.empty();
  const NullableString& instance_id = request.group_instance_id;
  if (ClassicMember* holder = has_id ? nullptr : find_static(instance_id)) {
    return replace(*holder, request, context, std::move(reply), now);
  }
  if (!has_id && !instance_id && context.needs_member_id) {
    // Otherwise each retry of a first join would leave behind one more member that never answers.
    pending_members_[context.unused_member_id] =
        now + std::chrono::milliseconds(request.session_timeout_ms);
    return reply({ErrorCode::member_id_required, context.unused_member_id});
  }

  const bool is_new = !has_id || (!instance_id && pending_members_.erase(request.member_id) > 0);
  ClassicMember* member = find(request.member_id);
  if (is_new) {
    protocol_type_ = request.protocol_type;
    joined_during_delay_ = initial_delay_end_.has_value();
    member = &members_.emplace_back(ClassicMember{
        has_id ? request.member_id : context.unused_member_id, context.client_id, instance_id});
  } else if (const ErrorCode error = check_identity({request.member_id, instance_id});
             error != ErrorCode::none) {
    return reply({error, request.member_id});
  } else if (state_ != GroupState::preparing_rebalance && member->protocols == request.protocols) {
    // It has only missed the answer. But a stable group's leader joins to ask for a rebalance: that
    // is how new partitions get an owner.
    const bool leads = member == &members_.front();
    if (!leads || state_ != GroupState::stable) return reply(join_response(*member));
  }

  member->update(request);
  member->answer_join({ErrorCode::rebalance_in_progress, member->id});  // On an older connection.
  member->waiting_join = std::move(reply);
  start_rebalance(is_new ? RebalanceCause::joined : RebalanceCause::rejoined, member->client_id,
                  now);
}

// A static member has started again, or a second process has its instance id. The newer one wins.
void Group::replace(ClassicMember& member, const JoinGroupRequest& request,
                    const JoinContext& context, OnJoined reply, Time now) {
  member.answer_join({ErrorCode::fenced_instance_id, member.id});
  member.answer_sync({ErrorCode::fenced_instance_id});
  const ClassicMember old = member;
  member.id = context.unused_member_id;
  member.client_id = context.client_id;
  member.update(request);

  // During a rebalance, the leader may be making a plan that names the old member id.
  if (state_ != GroupState::stable || elect_protocol(members_) != protocol_name_) {
    events_.emit(StaticMemberReplaced{id_, member.client_id, *old.instance_id, old.client_id});
    member.waiting_join = std::move(reply);
    return start_rebalance(RebalanceCause::joined, member.client_id, now);
  }

  // A leader must not make a plan now, since nobody would get it. One that is too old to be told
  // so is told that its old member id leads.
  member.waiting_join = [reply = std::move(reply), old_id = old.id,
                         can_skip = context.can_skip_assignment](JoinGroupResponse response) {
    if (response.skip_assignment && !can_skip) {
      response.leader = old_id;
      response.members.clear();
    }
    reply(response);
  };
  // The answer waits for the log. Otherwise the next coordinator would fence the new member id.
  replaced_.try_emplace(*old.instance_id, old);
  unstored_ = to_store();
}

void Group::on_replacements_stored(ErrorCode error, Time now) {
  for (const auto& [instance_id, old] : std::exchange(replaced_, {})) {
    ClassicMember& member = *find_static(instance_id);
    if (error == ErrorCode::none) {
      events_.emit(StaticMemberReplaced{id_, member.client_id, instance_id, old.client_id, true});
      JoinGroupResponse response = join_response(member);
      response.skip_assignment = response.leader == member.id;
      member.answer_join(response);
    } else {
      member.answer_join({error});
      member = old;
    }
    member.last_heard = now;
  }
}

void Group::sync(const SyncGroupRequest& request, OnSynced reply, Time now) {
  const ErrorCode error =
      check_member({request.member_id, request.group_instance_id}, request.generation);
  if (error != ErrorCode::none) return reply({error});
  if (request.protocol_type.value_or(protocol_type_) != protocol_type_ ||
      request.protocol_name.value_or(protocol_name_) != protocol_name_) {
    return reply({ErrorCode::inconsistent_group_protocol});
  }
  if (state_ == GroupState::preparing_rebalance) return reply({ErrorCode::rebalance_in_progress});

  ClassicMember& member = *find(request.member_id);
  member.must_sync = false;
  member.last_heard = now;
  if (state_ == GroupState::stable) return reply(sync_response(member));

  member.answer_sync({ErrorCode::rebalance_in_progress});  // On an older connection.
  member.waiting_sync = std::move(reply);
  if (&member != &members_.front() || assigned_) return;
  // (3) Nobody gets a share until it is stored, so that the next coordinator knows this generation.
  for (ClassicMember& each : members_) each.assignment = {};
  for (const auto& [member_id, assignment] : request.assignments) {
    if (ClassicMember* owner = find(member_id)) owner->assignment = assignment;
  }
  assigned_ = true;
  unstored_ = to_store();
}

ErrorCode Group::heartbeat(const MemberIdentity& who, Generation generation, Time now) {
  const ErrorCode error = check_member(who, generation);
  if (error != ErrorCode::none) return error;
  find(who.member_id)->last_heard = now;
  // The coordinator never calls a member. This answer is how the member learns of a rebalance.
  return state_ == GroupState::preparing_rebalance ? ErrorCode::rebalance_in_progress
                                                   : ErrorCode::none;
}

ErrorCode Group::leave(const MemberIdentity& who, Time now) {
  if (pending_members_.erase(who.member_id) > 0) {
    start_generation_if_all_joined(now);
    return ErrorCode::none;
  }
  const ClassicMember* named = who.member_id.empty() ? find_static(who.instance_id) : nullptr;
  const std::string member_id = named != nullptr ? named->id : who.member_id;
  const ErrorCode error = check_identity({member_id, who.instance_id});
  if (error != ErrorCode::none) return error;
  const std::optional<std::string> leaver =
      remove_members(named != nullptr ? RemovalReason::removed_by_tool : RemovalReason::left,
                     [&](const ClassicMember& member) { return member.id == member_id; });
  start_rebalance(RebalanceCause::member_removed, *leaver, now);
  return ErrorCode::none;
}

// Nothing here asks whether the member owns the partitions: the coordinator does not know.
Decision<ErrorCode> Group::check_commit(const MemberIdentity& who, Generation generation,
                                        bool in_transaction, Time now) {
  // A consumer that chose its own partitions may keep offsets here, if no group is using the name.
  if (!generation.known() && state_ == GroupState::empty) return ErrorCode::none;
  if (!generation.known() && who.member_id.empty() && !who.instance_id) {
    // A producer that names no member is trusted. Only its transactional id can fence it.
    return in_transaction ? ErrorCode::none : ErrorCode::unknown_member_id;
  }

  // It was evicted, and another may have its partitions. Its work is done all the same.
  const ErrorCode error = check_member(who, generation);
  if (error != ErrorCode::none) return error;
  if (in_transaction) return ErrorCode::none;

  // While a rebalance is being prepared, members commit before they give up their partitions.
  // Once the generation has risen, they own none until the assignment arrives.
  if (state_ == GroupState::completing_rebalance) return ErrorCode::rebalance_in_progress;
  find(who.member_id)->last_heard = now;
  return ErrorCode::none;
}

ClassicMember* Group::find(const std::string& member_id) {
  const auto found = std::ranges::find(members_, member_id, &ClassicMember::id);
  return found == members_.end() ? nullptr : &*found;
}

ClassicMember* Group::find_static(const NullableString& instance_id) {
  const auto found = std::ranges::find(members_, instance_id, &ClassicMember::instance_id);
  return !instance_id || found == members_.end() ? nullptr : &*found;
}

// After UNKNOWN_MEMBER_ID a consumer joins again, and two with one instance id would replace each
// other for ever. After FENCED_INSTANCE_ID it stops.
ErrorCode Group::check_identity(const MemberIdentity& who) {
  const ClassicMember* member =
      who.instance_id ? find_static(who.instance_id) : find(who.member_id);
  if (member == nullptr) return ErrorCode::unknown_member_id;
  return member->id == who.member_id ? ErrorCode::none : ErrorCode::fenced_instance_id;
}

ErrorCode Group::check_member(const MemberIdentity& who, Generation generation) {
  const ErrorCode error = check_identity(who);
  if (error != ErrorCode::none) return error;
  return generation == generation_ ? ErrorCode::none : ErrorCode::illegal_generation;
}

bool Group::accepts_protocols(const JoinGroupRequest& request) const {
  if (request.protocol_type.empty()) return false;
  if (state_ != GroupState::empty && request.protocol_type != protocol_type_) return false;
  return std::ranges::any_of(request.protocols, [this](const auto& protocol) {
    return all_support(members_, protocol.name);
  });
}

void Group::answer_waiting_members(ErrorCode error) {
  for (ClassicMember& member : members_) {
    member.answer_join({error, member.id});
    member.answer_sync({error});
  }
}

// (1) The members learn of it from their next heartbeat. They have until the deadline to join.
void Group::start_rebalance(RebalanceCause cause, const std::string& client_id, Time now) {
  if (state_ != GroupState::preparing_rebalance) {
    events_.emit(RebalanceStarted{id_, cause, client_id});
    replaced_.clear();  // Their successors wait to join, so they are part of this rebalance.
    for (ClassicMember& member : members_) {
      if (state_ == GroupState::completing_rebalance) member.assignment = {};
      if (member.waiting_sync) member.last_heard = now;
      member.answer_sync({ErrorCode::rebalance_in_progress});
    }
    // Consumers tend to start together. Waiting a little spares one rebalance for each of them.
    if (state_ == GroupState::empty) initial_delay_end_ = now + rebalance_timeout();
    phase_deadline_ = now + (initial_delay_end_ ? initial_delay_ : rebalance_timeout());
    state_ = GroupState::preparing_rebalance;
  }
  start_generation_if_all_joined(now);
}

void Group::start_generation_if_all_joined(Time now) {
  if (state_ != GroupState::preparing_rebalance || initial_delay_end_ ||
      !pending_members_.empty()) {
    return;
  }
  const auto has_joined = [](const ClassicMember& member) {
    return member.waiting_join != nullptr;
  };
  if (std::ranges::all_of(members_, has_joined)) start_generation(now);
}

// (2) From here on, a commit from the old generation is refused.
void Group::start_generation(Time now) {
  generation_ = generation_ + 1;
  initial_delay_end_ = phase_deadline_ = std::nullopt;
  assigned_ = false;
  if (members_.empty()) {
    state_ = GroupState::empty;
    protocol_name_.clear();
    unstored_ = to_store();
    events_.emit(GenerationStarted{id_, generation_});
    return;
  }

  state_ = GroupState::completing_rebalance;
  protocol_name_ = elect_protocol(members_);
  phase_deadline_ = now + rebalance_timeout();
  GenerationStarted started{id_, generation_, {}, members_.front().client_id};
  for (const ClassicMember& member : members_) started.members.push_back(member.client_id);
  events_.emit(std::move(started));
  for (ClassicMember& member : members_) {
    member.last_heard = now;
    member.must_sync = true;
    member.answer_join(join_response(member));
  }
}

JoinGroupResponse Group::join_response(const ClassicMember& member) const {
  JoinGroupResponse response{ErrorCode::none, member.id, generation_, protocol_name_,
                             members_.front().id};
  response.protocol_type = protocol_type_;
  if (&member != &members_.front()) return response;
  for (const ClassicMember& each : members_) {
    response.members.push_back({each.id, *each.metadata(protocol_name_), each.instance_id});
  }
  return response;
}

SyncGroupResponse Group::sync_response(const ClassicMember& member) const {
  return {ErrorCode::none, member.assignment, protocol_type_, protocol_name_};
}

// For a consumer this is max.poll.interval.ms: it joins again only when the application polls.
Duration Group::rebalance_timeout() const {
  Duration longest{};
  for (const ClassicMember& member : members_) {
    longest = std::max(longest, member.rebalance_timeout);
  }
  return longest;
}

std::optional<Time> Group::next_deadline() const {
  std::optional<Time> next = phase_deadline_;
  const auto consider = [&next](std::optional<Time> time) {
    if (time && (!next || *time < *next)) next = time;
  };
  for (const ClassicMember& member : members_) consider(member.session_end());
  for (const auto& [member_id, until] : pending_members_) consider(until);
  return next;
}

// Two clocks remove a member. Its session ends if heartbeats stop: the process is dead or cut off.
// The rebalance timeout ends if it does not join again: the process lives, but does not poll.
void Group::on_time(Time now) {
  std::erase_if(pending_members_, [now](const auto& entry) { return entry.second <= now; });
  const std::optional<std::string> silent =
      remove_members(RemovalReason::session_expired, [now](const ClassicMember& member) {
        return member.session_end() && *member.session_end() <= now;
      });
  if (silent) start_rebalance(RebalanceCause::member_removed, *silent, now);
  start_generation_if_all_joined(now);
  if (phase_deadline_ && *phase_deadline_ <= now) on_phase_deadline(now);
}

void Group::on_phase_deadline(Time now) {
  phase_deadline_.reset();
  if (state_ != GroupState::preparing_rebalance) {
    const std::optional<std::string> idle = remove_members(
        RemovalReason::did_not_sync, [](const ClassicMember& member) { return member.must_sync; });
    if (idle) start_rebalance(RebalanceCause::member_removed, *idle, now);
  } else if (std::exchange(joined_during_delay_, false) && initial_delay_end_ > now) {
    phase_deadline_ = std::min(now + initial_delay_, *initial_delay_end_);
  } else {
    start_generation_without_latecomers(now);
  }
}

// A static member that is late stays, and gets a share. But the leader must be one that is there.
void Group::start_generation_without_latecomers(Time now) {
  remove_members(RemovalReason::did_not_rejoin, [](const ClassicMember& member) {
    return !member.waiting_join && !member.instance_id;
  });
  const auto present = std::ranges::find_if(
      members_, [](const ClassicMember& member) { return member.waiting_join != nullptr; });
  if (present != members_.end()) {
    std::rotate(members_.begin(), present, present + 1);
  } else if (!members_.empty()) {
    // The timeout may be 0, and the time must move on.
    phase_deadline_ = now + std::max<Duration>(rebalance_timeout(), 100ms);
    return;
  }
  for (const ClassicMember& member : members_) {
    if (!member.waiting_join) events_.emit(AbsentMemberKept{id_, member.client_id});
  }
  start_generation(now);
}

std::optional<std::string> Group::remove_members(
    RemovalReason reason, const std::function<bool(const ClassicMember&)>& is_out) {
  std::optional<std::string> removed;
  const Duration timeout = rebalance_timeout();
  for (auto member = members_.begin(); member != members_.end();) {
    if (!is_out(*member)) {
      ++member;
      continue;
    }
    const bool silent = reason == RemovalReason::session_expired;
    events_.emit(
        MemberRemoved{id_, member->client_id, reason, silent ? member->session_timeout : timeout});
    member->answer_join({ErrorCode::unknown_member_id});
    member->answer_sync({ErrorCode::unknown_member_id});
    removed = member->client_id;
    member = members_.erase(member);
  }
  return removed;
}

StoredGroup Group::to_store() const {
  StoredGroup stored{protocol_type_, generation_};
  if (members_.empty()) return stored;
  stored.protocol_name = protocol_name_;
  stored.leader = members_.front().id;
  for (const ClassicMember& member : members_) {
    stored.members.push_back({member.id, member.client_id, "",
                              static_cast<std::int32_t>(to_millis(member.rebalance_timeout)),
                              static_cast<std::int32_t>(to_millis(member.session_timeout)),
                              *member.metadata(protocol_name_), member.assignment,
                              member.instance_id});
  }
  return stored;
}

// (4) The generation is checked, because another rebalance may have begun during the write.
void Group::on_stored(Generation generation, ErrorCode error, Time now) {
  if (generation != generation_) return;
  on_replacements_stored(error, now);
  if (state_ != GroupState::completing_rebalance) return;
  GroupStabilised stable{id_, generation_};
  for (ClassicMember& member : members_) {
    if (member.waiting_sync) member.last_heard = now;
    member.answer_sync(error == ErrorCode::none ? sync_response(member) : SyncGroupResponse{error});
    const auto share = protocol_type_ == consumer_protocol_type
                           ? decode_assignment(member.assignment)
                           : std::nullopt;
    stable.shares.push_back({member.client_id, share.value_or(std::vector<TopicPartition>{})});
  }
  if (error != ErrorCode::none) return start_rebalance(RebalanceCause::not_stored, "", now);
  state_ = GroupState::stable;
  events_.emit(std::move(stable));
}

void Group::restore(const StoredGroup& stored, Time now) {
  state_ = stored.members.empty() ? GroupState::empty : GroupState::stable;
  generation_ = stored.generation;
  protocol_type_ = stored.protocol_type;
  protocol_name_ = stored.protocol_name.value_or("");
  members_.clear();
  for (const StoredGroup::Member& member : stored.members) {
    members_.insert(member.member_id == stored.leader ? members_.begin() : members_.end(),
                    {member.member_id,
                     member.client_id,
                     member.group_instance_id,
                     std::chrono::milliseconds(member.session_timeout_ms),
                     std::chrono::milliseconds(member.rebalance_timeout_ms),
                     {{protocol_name_, member.subscription}},
                     member.assignment,
                     now});
  }
}

}  // namespace minikafka
