// classic_group_member.cpp: one member's side of a classic rebalance, and its heartbeats.
//
//   member                                       coordinator
//     |-- JoinGroup, with its topics ---------------->|   (1) waits for all the members
//     |<-- the generation, and who is the leader -----|
//     |   the leader assigns the partitions           |   (2)
//     |-- SyncGroup --------------------------------->|   (3) waits for the leader's
//     |<-- this member's partitions ------------------|
//     |-- Heartbeat, Heartbeat, ... ----------------->|   (4)
//     |<-- REBALANCE_IN_PROGRESS ---------------------|   (5) back to (1), at the next poll
//
// A static member, which has a group.instance.id, never says that it leaves (6). If it is back
// within its session, it gets the same partitions and the others notice nothing. The price is that
// nobody reads those partitions until then.
//
// Invariant: a member owns no partition from its JoinGroup until the answer to its SyncGroup.
// In Kafka:  AbstractCoordinator, with the classic protocol.
// Lesson:    rolling-deploy.
#include "client/consumer/classic_group_member.h"

namespace minikafka {

// The coordinator knows nothing of partitions, so it is the leader who notices new ones.
void ClassicGroupMember::on_metadata() {
  GroupMember::on_metadata();
  if (state_ != State::stable) return;
  for (const auto& [topic, count] : partition_counts_) {
    const std::size_t known = metadata_.track(topic).leaders.size();
    if (known == 0) metadata_.refresh();
    if (known > count) request_rejoin();
  }
}

// (1) A new member is first refused with MEMBER_ID_REQUIRED, which brings its id, and asks again.
// So a retry after a lost answer does not add a second member that the group would wait for.
void ClassicGroupMember::send_join() {
  JoinGroupRequest request{
      .group_id = membership_.group_id,
      .session_timeout_ms = static_cast<std::int32_t>(to_millis(config_.session_timeout)),
      .rebalance_timeout_ms = static_cast<std::int32_t>(to_millis(config_.max_poll_interval)),
      .member_id = membership_.member_id,
      .protocol_type = std::string(consumer_protocol_type),
      .protocols = {{"range", encode_subscription(topics_)}},
      .group_instance_id = config_.instance_id};
  // The coordinator answers when the slowest member has polled.
  const Duration timeout = std::max(config_.request_timeout, config_.max_poll_interval + 5s);
  link_.call(std::move(request), timeout,
             [this, round = round_](ErrorCode error, const JoinGroupResponse& answer) {
               if (round != round_) return;
               if (error != ErrorCode::none && error != ErrorCode::member_id_required) {
                 return on_join_failed(error);
               }
               membership_.member_id = answer.member_id;
               error == ErrorCode::none ? on_joined(answer) : send_join();
             });
}

void ClassicGroupMember::on_joined(const JoinGroupResponse& answer) {
  membership_.generation = answer.generation.value;
  if (answer.leader != answer.member_id) return sync({});
  Subscriptions members;
  InstanceIds instances;
  for (const auto& member : answer.members) {
    members[member.member_id] =
        decode_subscription(member.metadata).value_or(std::vector<std::string>());
    if (member.group_instance_id) instances[member.member_id] = *member.group_instance_id;
  }
  // Under skip_assignment the coordinator ignores the plan. The leader still learns what to watch.
  assign_as_leader(members, instances);
}

// (2) The leader asks for metadata first, since other members may read topics that it does not.
void ClassicGroupMember::assign_as_leader(const Subscriptions& members,
                                          const InstanceIds& instances) {
  for (const auto& [member, topics] : members) {
    for (const std::string& topic : topics) {
      partition_counts_[topic] = metadata_.track(topic).leaders.size();
    }
  }
  MetadataRequest request{std::vector<TopicName>(), config_.may_create_topics};
  for (const auto& [topic, count] : partition_counts_) request.topics->push_back({topic});
  metadata_.brokers().ask_any(
      request, [this, members, instances, round = round_](const Result<MetadataResponse>& answer) {
        if (round != round_) return;
        if (!answer) return on_join_failed(answer.error());
        for (const MetadataResponse::Topic& topic : answer->topics) {
          partition_counts_[topic.name] =
              std::max(partition_counts_[topic.name], topic.partitions.size());
        }
        sync(assign_ranges(members, partition_counts_, instances));
      });
}

// (3) Only the leader sends assignments. The result waits in assignment_ for the next poll.
void ClassicGroupMember::sync(const Assignments& assignments) {
  SyncGroupRequest request{membership_.group_id,
                           Generation(membership_.generation),
                           membership_.member_id,
                           {},
                           config_.instance_id,
                           std::string(consumer_protocol_type),
                           "range"};
  for (const auto& [member, partitions] : assignments) {
    request.assignments.push_back({member, encode_assignment(partitions)});
  }
  link_.call(std::move(request), config_.request_timeout,
             [this, round = round_](ErrorCode error, const SyncGroupResponse& answer) {
               if (round != round_) return;
               if (error != ErrorCode::none) return on_join_failed(error);
               assignment_ = decode_assignment(answer.assignment);
               if (!assignment_) return on_join_failed(ErrorCode::inconsistent_group_protocol);
               state_ = State::stable;
               heartbeat_after(config_.heartbeat_interval);
               on_metadata();
               hooks_.on_available();
             });
}

void ClassicGroupMember::on_join_failed(ErrorCode error) {
  if (error == ErrorCode::fenced_instance_id) return on_fatal(error);
  if (error == ErrorCode::unknown_member_id) membership_.member_id.clear();
  const bool rejoin_at_once = error == ErrorCode::unknown_member_id ||
                              error == ErrorCode::illegal_generation ||
                              error == ErrorCode::rebalance_in_progress;
  if (!rejoin_at_once && !is_retriable(error)) hooks_.on_error(error);
  timer_.start(rejoin_at_once ? 0us : config_.retry_backoff.first, [this] {
    reset_generation(State::unjoined);
    request_rejoin();
  });
}

// (4) The coordinator cannot call a member, so a member hears of a rebalance from these answers.
void ClassicGroupMember::heartbeat_after(Duration delay) {
  timer_.start(delay, [this] {
    const HeartbeatRequest request{membership_.group_id, Generation(membership_.generation),
                                   membership_.member_id, config_.instance_id};
    // After a session of silence it is time to look for another coordinator.
    const Duration timeout = std::min(config_.request_timeout, config_.session_timeout);
    link_.call(request, timeout, [this, round = round_](ErrorCode error, const auto&) {
      if (round != round_) return;
      heartbeat_after(is_retriable(error) ? config_.retry_backoff.first
                                          : config_.heartbeat_interval);
      on_refusal(error, membership_);
    });
  });
}

// (5) During REBALANCE_IN_PROGRESS the member still owns its partitions, and may commit. After the
// other errors it does not, and its commits fail until it has joined again.
void ClassicGroupMember::on_refusal(ErrorCode error, const GroupMembership& asked_as) {
  if (state_ != State::stable || asked_as.generation != membership_.generation ||
      asked_as.member_id != membership_.member_id) {
    return;
  }
  if (error == ErrorCode::fenced_instance_id) return on_fatal(error);
  if (error == ErrorCode::rebalance_in_progress) return request_rejoin();
  if (error == ErrorCode::unknown_member_id) membership_.member_id.clear();
  if (error == ErrorCode::unknown_member_id || error == ErrorCode::illegal_generation ||
      error == ErrorCode::group_id_not_found) {
    on_lost(error);
  }
}

void ClassicGroupMember::reset_generation(State next) {
  GroupMember::reset_generation(next);
  assignment_.reset();
  partition_counts_.clear();
}

// It is tried once. If it is lost, the session times out instead.
void ClassicGroupMember::leave(Task on_left) {
  const std::string member = std::exchange(membership_.member_id, "");
  reset_generation(State::unjoined);
  request_rejoin();
  leaving_.after(0us, [this, member, on_left = std::move(on_left), round = round_] {
    const auto done = [on_left](auto&&...) { on_left ? on_left() : void(); };
    if (member.empty()) return done();
    // A JoinGroup may be waiting at the coordinator, and would block this.
    if (round == round_) link_.disconnect();
    if (config_.instance_id) return done();  // (6)
    link_.call(LeaveGroupRequest{membership_.group_id, member, {{member}}}, config_.request_timeout,
               done);
  });
}

void ClassicGroupMember::disconnect() {
  GroupMember::disconnect();
  leaving_.cancel();
}

}  // namespace minikafka
