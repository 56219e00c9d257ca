// What a group does with each request. How a rebalance runs its course is in rebalance.cpp.
#include "broker/groups/group.h"

namespace minikafka {

Group::Group(std::string id, Events& events, Duration initial_delay)
    : id_(std::move(id)), events_(events), initial_delay_(initial_delay) {}

void Group::join(const JoinGroupRequest& request, const Joiner& joiner, OnJoined reply, Time now) {
  if (!accepts_protocols(request)) {
    return reply({ErrorCode::inconsistent_group_protocol, request.member_id});
  }
  const Duration session_timeout = std::chrono::milliseconds(request.session_timeout_ms);
  const bool has_id = !request.member_id.empty();
  if (!has_id && joiner.can_be_invited) {
    // Otherwise each retry of a first join would leave behind one more member that never answers.
    invited_[joiner.unused_member_id] = now + session_timeout;
    return reply({ErrorCode::member_id_required, joiner.unused_member_id});
  }

  ClassicMember* member = find(request.member_id);
  const bool is_newcomer = member == nullptr;
  if (is_newcomer) {
    if (has_id && invited_.erase(request.member_id) == 0) {
      return reply({ErrorCode::unknown_member_id, request.member_id});
    }
    protocol_type_ = request.protocol_type;
    newcomer_while_gathering_ = gathering_until_.has_value();
    member = &members_.emplace_back(
        ClassicMember{has_id ? request.member_id : joiner.unused_member_id, joiner.client_id});
  } else if (state_ != GroupState::preparing_rebalance && member->protocols == request.protocols) {
    // It has only missed the answer. But a stable group's leader joins to ask for a rebalance: that
    // is how new partitions get an owner.
    const bool leads = member == &members_.front();
    if (!leads || state_ != GroupState::stable) return reply(join_response(*member));
  }

  member->protocols = request.protocols;
  member->session_timeout = session_timeout;
  member->rebalance_timeout = request.rebalance_timeout_ms < 0
                                  ? session_timeout
                                  : std::chrono::milliseconds(request.rebalance_timeout_ms);
  member->answer_join({ErrorCode::rebalance_in_progress, member->id});  // On an older connection.
  member->waiting_join = std::move(reply);
  start_rebalance(is_newcomer ? RebalanceCause::joined : RebalanceCause::rejoined,
                  member->client_id, now);
}

void Group::sync(const SyncGroupRequest& request, OnSynced reply, Time now) {
  const ErrorCode stranger = check_member(request.member_id, request.generation);
  if (stranger != ErrorCode::none) return reply({stranger});
  if (state_ == GroupState::preparing_rebalance) return reply({ErrorCode::rebalance_in_progress});

  ClassicMember& member = *find(request.member_id);
  member.owes_sync = false;
  member.last_heard = now;
  if (state_ == GroupState::stable) return reply({ErrorCode::none, member.assignment});

  member.answer_sync({ErrorCode::rebalance_in_progress});  // On an older connection.
  member.waiting_sync = std::move(reply);
  if (&member != &members_.front() || assigned_) return;
  // Nobody gets a share until it is stored, so that the next coordinator knows this generation.
  for (ClassicMember& each : members_) each.assignment = {};
  for (const auto& [member_id, assignment] : request.assignments) {
    if (ClassicMember* owner = find(member_id)) owner->assignment = assignment;
  }
  assigned_ = true;
  unstored_ = to_store();
}

ErrorCode Group::heartbeat(const std::string& member_id, Generation generation, Time now) {
  const ErrorCode stranger = check_member(member_id, generation);
  if (stranger != ErrorCode::none) return stranger;
  find(member_id)->last_heard = now;
  // The coordinator never calls a member. This answer is how the member learns of a rebalance.
  return state_ == GroupState::preparing_rebalance ? ErrorCode::rebalance_in_progress
                                                   : ErrorCode::none;
}

ErrorCode Group::leave(const std::string& member_id, Time now) {
  if (invited_.erase(member_id) > 0) {
    start_generation_if_all_joined(now);
    return ErrorCode::none;
  }
  const std::optional<std::string> leaver = remove_members(
      RemovalReason::left, [&](const ClassicMember& member) { return member.id == member_id; });
  if (!leaver) return ErrorCode::unknown_member_id;
  start_rebalance(RebalanceCause::member_removed, *leaver, now);
  return ErrorCode::none;
}

// Nothing here asks whether the member owns the partitions: the coordinator does not know.
Decision<ErrorCode> Group::check_commit(const std::string& member_id, Generation generation,
                                        bool in_transaction, Time now) {
  // A consumer that chose its own partitions may keep offsets here, if no group is using the name.
  if (!generation.known() && state_ == GroupState::empty) return ErrorCode::none;
  if (!generation.known() && member_id.empty()) {
    // A producer that names no member is trusted. Only its transactional id can fence it.
    return in_transaction ? ErrorCode::none : ErrorCode::unknown_member_id;
  }

  // It was evicted, and another may have its partitions. Its work is done all the same.
  const ErrorCode stranger = check_member(member_id, generation);
  if (stranger != ErrorCode::none) return stranger;
  if (in_transaction) return ErrorCode::none;

  // While a rebalance is being prepared, members commit before they give up their partitions.
  // Once the generation has risen, they own none until the assignment arrives.
  if (state_ == GroupState::completing_rebalance) return ErrorCode::rebalance_in_progress;
  find(member_id)->last_heard = now;
  return ErrorCode::none;
}

ClassicMember* Group::find(const std::string& member_id) {
  const auto found = std::ranges::find(members_, member_id, &ClassicMember::id);
  return found == members_.end() ? nullptr : &*found;
}

ErrorCode Group::check_member(const std::string& member_id, Generation generation) {
  if (find(member_id) == nullptr) return ErrorCode::unknown_member_id;
  return generation == generation_ ? ErrorCode::none : ErrorCode::illegal_generation;
}

bool Group::accepts_protocols(const JoinGroupRequest& request) const {
  if (request.protocol_type.empty()) return false;
  if (state_ != GroupState::empty && request.protocol_type != protocol_type_) return false;
  return std::ranges::any_of(request.protocols, [this](const auto& protocol) {
    return all_support(members_, protocol.name);
  });
}

void Group::turn_away(ErrorCode error) {
  for (ClassicMember& member : members_) {
    member.answer_join({error, member.id});
    member.answer_sync({error});
  }
}

}  // namespace minikafka
