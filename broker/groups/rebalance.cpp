// How a rebalance runs its course, and what of it is stored. The states are drawn in group.h.
#include "broker/coordinators/coordinator_events.h"
#include "broker/groups/group.h"
#include "common/protocol/groups.h"

namespace minikafka {

void Group::start_rebalance(RebalanceCause cause, const std::string& client_id, Time now) {
  if (state_ != GroupState::preparing_rebalance) {
    events_.emit(RebalanceStarted{id_, cause, client_id});
    for (ClassicMember& member : members_) {
      if (state_ == GroupState::completing_rebalance) member.assignment = {};
      if (member.waiting_sync) member.last_heard = now;
      member.answer_sync({ErrorCode::rebalance_in_progress});
    }
    // Consumers tend to start together. Waiting a little spares one rebalance for each of them.
    if (state_ == GroupState::empty) gathering_until_ = now + rebalance_timeout();
    phase_deadline_ = now + (gathering_until_ ? initial_delay_ : rebalance_timeout());
    state_ = GroupState::preparing_rebalance;
  }
  start_generation_if_all_joined(now);
}

void Group::start_generation_if_all_joined(Time now) {
  if (state_ != GroupState::preparing_rebalance || gathering_until_ || !invited_.empty()) return;
  const auto has_joined = [](const ClassicMember& member) {
    return member.waiting_join != nullptr;
  };
  if (std::ranges::all_of(members_, has_joined)) start_generation(now);
}

void Group::start_generation(Time now) {
  generation_ = generation_ + 1;
  gathering_until_ = phase_deadline_ = std::nullopt;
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
    member.owes_sync = true;
    member.answer_join(join_response(member));
  }
}

JoinGroupResponse Group::join_response(const ClassicMember& member) const {
  JoinGroupResponse response{ErrorCode::none, member.id, generation_, protocol_name_,
                             members_.front().id};
  if (&member != &members_.front()) return response;
  for (const ClassicMember& each : members_) {
    response.members.push_back({each.id, *each.metadata(protocol_name_)});
  }
  return response;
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
  for (const auto& [member_id, until] : invited_) consider(until);
  return next;
}

void Group::on_time(Time now) {
  std::erase_if(invited_, [now](const auto& entry) { return entry.second <= now; });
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
        RemovalReason::did_not_sync, [](const ClassicMember& member) { return member.owes_sync; });
    if (idle) start_rebalance(RebalanceCause::member_removed, *idle, now);
  } else if (std::exchange(newcomer_while_gathering_, false) && gathering_until_ > now) {
    phase_deadline_ = std::min(now + initial_delay_, *gathering_until_);
  } else {
    remove_members(RemovalReason::did_not_rejoin,
                   [](const ClassicMember& member) { return !member.waiting_join; });
    start_generation(now);
  }
}

std::optional<std::string> Group::remove_members(
    RemovalReason reason, const std::function<bool(const ClassicMember&)>& is_out) {
  std::optional<std::string> removed;
  const Duration patience = rebalance_timeout();
  for (auto member = members_.begin(); member != members_.end();) {
    if (!is_out(*member)) {
      ++member;
      continue;
    }
    const bool silent = reason == RemovalReason::session_expired;
    events_.emit(
        MemberRemoved{id_, member->client_id, reason, silent ? member->session_timeout : patience});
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
                              *member.metadata(protocol_name_), member.assignment});
  }
  return stored;
}

void Group::on_stored(Generation generation, ErrorCode error, Time now) {
  if (state_ != GroupState::completing_rebalance || generation != generation_) return;
  GroupStabilised stable{id_, generation_};
  for (ClassicMember& member : members_) {
    if (member.waiting_sync) member.last_heard = now;
    member.answer_sync({error, error == ErrorCode::none ? member.assignment : Blob{}});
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
                     std::chrono::milliseconds(member.session_timeout_ms),
                     std::chrono::milliseconds(member.rebalance_timeout_ms),
                     {{protocol_name_, member.subscription}},
                     member.assignment,
                     now});
  }
}

}  // namespace minikafka
