// A rebalance, as one member sees it: all join, the leader deals, and all are told their share.
#include "client/consumer/group_member.h"
#include "common/protocol/groups.h"

namespace minikafka {

void GroupMember::join() {
  if (state_ == State::joining) return;
  must_join_ = false;
  drop_out(State::joining);
  ask_to_join();
}

void GroupMember::ask_to_join() {
  JoinGroupRequest request{
      .group_id = membership_.group_id,
      .session_timeout_ms = static_cast<std::int32_t>(to_millis(config_.session_timeout)),
      .rebalance_timeout_ms = static_cast<std::int32_t>(to_millis(config_.max_poll_interval)),
      .member_id = membership_.member_id,
      .protocol_type = std::string(consumer_protocol_type),
      .protocols = {{"range", encode_subscription(topics_)}}};
  // The coordinator answers when the slowest member has polled.
  const Duration timeout = std::max(config_.request_timeout, config_.max_poll_interval + 5s);
  link_.call(std::move(request), timeout,
             [this, round = round_](ErrorCode error, const JoinGroupResponse& answer) {
               if (round != round_) return;
               if (error != ErrorCode::none && error != ErrorCode::member_id_required) {
                 return on_join_failed(error);
               }
               membership_.member_id = answer.member_id;
               error == ErrorCode::none ? on_joined(answer) : ask_to_join();
             });
}

void GroupMember::on_joined(const JoinGroupResponse& answer) {
  membership_.generation = answer.generation.value;
  if (answer.leader != answer.member_id) return sync({});
  Subscriptions members;
  for (const auto& member : answer.members) {
    members[member.member_id] =
        decode_subscription(member.metadata).value_or(std::vector<std::string>());
  }
  lead(members);
}

void GroupMember::lead(const Subscriptions& members) {
  for (const auto& [member, topics] : members) {
    for (const std::string& topic : topics) dealt_[topic] = metadata_.track(topic).leaders.size();
  }
  MetadataRequest request{std::vector<TopicName>(), config_.may_create_topics};
  for (const auto& [topic, count] : dealt_) request.topics->push_back({topic});
  metadata_.brokers().ask_any(
      request, [this, members, round = round_](const Result<MetadataResponse>& answer) {
        if (round != round_) return;
        if (!answer) return on_join_failed(answer.error());
        for (const MetadataResponse::Topic& topic : answer->topics) {
          dealt_[topic.name] = std::max(dealt_[topic.name], topic.partitions.size());
        }
        sync(assign_ranges(members, dealt_));
      });
}

void GroupMember::sync(const Shares& shares) {
  SyncGroupRequest request{membership_.group_id, Generation(membership_.generation),
                           membership_.member_id};
  for (const auto& [member, share] : shares) {
    request.assignments.push_back({member, encode_assignment(share)});
  }
  link_.call(std::move(request), config_.request_timeout,
             [this, round = round_](ErrorCode error, const SyncGroupResponse& answer) {
               if (round != round_) return;
               if (error != ErrorCode::none) return on_join_failed(error);
               share_ = decode_assignment(answer.assignment);
               if (!share_) return on_join_failed(ErrorCode::inconsistent_group_protocol);
               state_ = State::inside;
               heartbeat_after(config_.heartbeat_interval);
               on_metadata();
               hooks_.on_news();
             });
}

void GroupMember::on_join_failed(ErrorCode error) {
  if (error == ErrorCode::unknown_member_id) membership_.member_id.clear();
  const bool overtaken = error == ErrorCode::unknown_member_id ||
                         error == ErrorCode::illegal_generation ||
                         error == ErrorCode::rebalance_in_progress;
  if (!overtaken && !is_retriable(error)) hooks_.on_error(error);
  timer_.start(overtaken ? 0us : config_.retry_backoff.first, [this] {
    drop_out(State::outside);
    request_rejoin();
  });
}

}  // namespace minikafka
