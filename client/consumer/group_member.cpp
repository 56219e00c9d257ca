// Staying in the group, and leaving it. Getting in is in group_member_join.cpp.
#include "client/consumer/group_member.h"

#include "client/consumer/consumer_events.h"

namespace minikafka {

GroupMember::GroupMember(Runtime runtime, const ConsumerConfig& config, MetadataCache& metadata,
                         MemberHooks hooks)
    : runtime_(runtime),
      config_(config),
      metadata_(metadata),
      hooks_(std::move(hooks)),
      link_(runtime, config, metadata.brokers(), CoordinatorKind::group, *config.group_id),
      membership_{*config.group_id},
      timer_(runtime.clock),
      poll_timer_(runtime.clock),
      leaving_(runtime.clock) {}

void GroupMember::set_topics(std::vector<std::string> topics) {
  if (topics == topics_) return;
  topics_ = std::move(topics);
  for (const std::string& topic : topics_) metadata_.track(topic);
  request_rejoin();
}

void GroupMember::request_rejoin() {
  must_join_ = true;
  hooks_.on_news();
}

Result<GroupMembership> GroupMember::credentials() const {
  if (!subscribed()) return GroupMembership{membership_.group_id};
  if (state_ == State::joining) return ErrorCode::rebalance_in_progress;
  if (state_ == State::outside) return ErrorCode::unknown_member_id;
  return membership_;
}

void GroupMember::on_poll() {
  if (!subscribed()) return;
  poll_timer_.start(config_.max_poll_interval, [this] {
    if (state_ == State::outside) return;
    runtime_.events.emit(PollOverdue{membership_.group_id, config_.max_poll_interval});
    leave({});
  });
}

void GroupMember::on_metadata() {
  for (const std::string& topic : topics_) {
    const MetadataCache::TopicInfo& info = metadata_.track(topic);
    if (info.leaders.empty()) metadata_.refresh();
    if (info.error != ErrorCode::none && !is_retriable(info.error)) hooks_.on_error(info.error);
  }
  // The coordinator knows nothing of partitions, so it is the leader who notices new ones.
  if (state_ != State::inside) return;
  for (const auto& [topic, count] : dealt_) {
    const std::size_t known = metadata_.track(topic).leaders.size();
    if (known == 0) metadata_.refresh();
    if (known > count) request_rejoin();
  }
}

void GroupMember::heartbeat_after(Duration delay) {
  timer_.start(delay, [this] {
    const HeartbeatRequest request{membership_.group_id, Generation(membership_.generation),
                                   membership_.member_id};
    // After a session of silence it is time to look for another coordinator.
    const Duration timeout = std::min(config_.request_timeout, config_.session_timeout);
    link_.call(request, timeout, [this, round = round_](ErrorCode error, const auto&) {
      if (round != round_) return;
      heartbeat_after(is_retriable(error) ? config_.retry_backoff.first
                                          : config_.heartbeat_interval);
      on_refusal(error, membership_.generation);
    });
  });
}

void GroupMember::on_refusal(ErrorCode error, std::int32_t generation) {
  if (state_ != State::inside || generation != membership_.generation) return;
  if (error == ErrorCode::rebalance_in_progress) return request_rejoin();
  if (error != ErrorCode::unknown_member_id && error != ErrorCode::illegal_generation) return;
  runtime_.events.emit(MembershipLost{membership_.group_id, error});
  if (error == ErrorCode::unknown_member_id) membership_.member_id.clear();
  drop_out(State::outside);
  request_rejoin();
}

// Gives up the current generation, and whatever was being asked in it.
void GroupMember::drop_out(State next) {
  state_ = next;
  ++round_;
  membership_.generation = -1;
  share_.reset();
  dealt_.clear();
  timer_.cancel();
}

// It is tried once. If it is lost, the session runs out instead.
void GroupMember::leave(Task on_left) {
  const std::string member = std::exchange(membership_.member_id, "");
  drop_out(State::outside);
  request_rejoin();
  leaving_.after(0us, [this, member, on_left = std::move(on_left), round = round_] {
    const auto done = [on_left](auto&&...) { on_left ? on_left() : void(); };
    if (member.empty()) return done();
    // A JoinGroup may be waiting at the coordinator, and would hold this up.
    if (round == round_) link_.hang_up();
    link_.call(LeaveGroupRequest{membership_.group_id, member, {{member}}}, config_.request_timeout,
               done);
  });
}

void GroupMember::hang_up() {
  drop_out(State::outside);
  poll_timer_.cancel();
  leaving_.cancel();
  link_.hang_up();
}

}  // namespace minikafka
