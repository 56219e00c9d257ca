// group_member.cpp: how a consumer stays in its group, and how it finds out that it has not.
//
// Heartbeats go on in the background, so they show only that the process lives. An application that
// is stuck would keep its partitions for ever. So the member leaves when nobody has polled for
// max.poll.interval.ms (1). The application finds out at its next commit or poll.
//
// Nothing stops a member that has lost its partitions (2) from processing the records that it has.
// Only its commit is refused, so the next owner processes those records again.
//
// How it gets its partitions depends on group.protocol: see classic_group_member.cpp and
// consumer_group_member.cpp.
//
// Invariant: a member commits only under a generation in which it was given its partitions.
// In Kafka:  AbstractCoordinator, AbstractMembershipManager.
// Lesson:    slow-consumer.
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
      membership_{.group_id = *config.group_id, .instance_id = config.instance_id},
      timer_(runtime.clock),
      poll_timer_(runtime.clock) {}

void GroupMember::set_topics(std::vector<std::string> topics) {
  if (topics == topics_) return;
  topics_ = std::move(topics);
  for (const std::string& topic : topics_) metadata_.track(topic);
  on_topics_changed();
}

void GroupMember::request_rejoin() {
  must_join_ = true;
  hooks_.on_available();
}

void GroupMember::join() {
  if (state_ == State::rebalancing) return;
  must_join_ = false;
  reset_generation(State::rebalancing);
  send_join();
}

// While it joins, the member may know the new generation, but not its partitions. A commit under
// it could overwrite the offset of a partition that has gone to another member.
Result<GroupMembership> GroupMember::membership_for_commit() const {
  if (fatal_error_ != ErrorCode::none) return fatal_error_;
  if (!subscribed()) return GroupMembership{membership_.group_id};
  if (state_ == State::rebalancing) return ErrorCode::rebalance_in_progress;
  if (state_ == State::unjoined) return ErrorCode::unknown_member_id;
  return membership_;
}

// (1) The coordinator knows nothing of polls. It is the member that gives up.
void GroupMember::on_poll() {
  if (!subscribed()) return;
  poll_timer_.start(config_.max_poll_interval, [this] {
    if (state_ == State::unjoined) return;
    runtime_.events.emit(PollOverdue{membership_.group_id, config_.max_poll_interval,
                                     config_.instance_id.has_value()});
    leave({});
  });
}

void GroupMember::on_metadata() {
  for (const std::string& topic : topics_) {
    const MetadataCache::TopicInfo& info = metadata_.track(topic);
    if (info.leaders.empty()) metadata_.refresh();
    if (info.error != ErrorCode::none && !is_retriable(info.error)) hooks_.on_error(info.error);
  }
}

// (2) Its commits fail from now on, until it has joined again.
void GroupMember::on_lost(ErrorCode error) {
  runtime_.events.emit(MembershipLost{membership_.group_id, error});
  reset_generation(State::unjoined);
  request_rejoin();
}

// Two consumers with one instance id that both joined again would fence each other for ever.
void GroupMember::on_fatal(ErrorCode error) {
  runtime_.events.emit(MembershipLost{membership_.group_id, error, true});
  fatal_error_ = error;
  reset_generation(State::unjoined);
  hooks_.on_available();
}

void GroupMember::reset_generation(State next) {
  state_ = next;
  ++round_;
  membership_.generation = -1;
  timer_.cancel();
}

void GroupMember::disconnect() {
  reset_generation(State::unjoined);
  poll_timer_.cancel();
  link_.disconnect();
}

}  // namespace minikafka
