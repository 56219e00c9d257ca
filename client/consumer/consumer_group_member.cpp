// consumer_group_member.cpp: one member's side of KIP-848, where heartbeats do everything.
//
//   application           member                          coordinator
//       |                   |-- heartbeat: what I own ---------->|   (1)
//       |                   |<-- my epoch, and what I may own ---|   (2)
//       |-- poll() -------->|                                    |   (3) it takes that assignment
//       |   commit, on_revoked, on_assigned                      |
//       |                   |-- heartbeat: what I own now ------>|   (4) the rest is free
//
// It reads on in the partitions that it keeps. Between (2) and (4) it still owns those that it must
// give up, and may commit for them. A slow application delays nothing else.
//
// Invariant: a heartbeat names every partition that the application reads, or could be given by its
//            next poll.
// In Kafka:  ConsumerMembershipManager, ConsumerHeartbeatRequestManager.
#include "client/consumer/consumer_group_member.h"

namespace minikafka {

// The id lasts as long as the process, also when the member is put out and joins again.
void ConsumerGroupMember::send_join() {
  if (membership_.member_id.empty()) {
    membership_.member_id = fmt::format("{}-{:016x}", config_.client_id, runtime_.random.next());
  }
  send_heartbeat();
}

void ConsumerGroupMember::on_topics_changed() {
  if (state_ == State::unjoined) return request_rejoin();
  if (!subscribed()) return;  // It is about to leave.
  heartbeat_after(0us);
  look_for_news();
}

// One at a time, since each must carry the epoch that the last one brought.
void ConsumerGroupMember::heartbeat_after(Duration delay) {
  has_more_to_say_ = asking_;
  if (!asking_) timer_.start(delay, [this] { send_heartbeat(); });
}

// (1) Kafka's clients leave out what has not changed. To say everything makes a lost answer
// harmless, since the coordinator then repeats the assignment too.
void ConsumerGroupMember::send_heartbeat() {
  PartitionIds owned = in_use_;
  owned.insert(assigned_.begin(), assigned_.end());
  ConsumerGroupHeartbeatRequest request{
      .group_id = membership_.group_id,
      .member_id = membership_.member_id,
      .member_epoch = is_stable() ? GroupEpoch(membership_.generation) : joining_epoch,
      .instance_id = config_.instance_id,
      .rebalance_timeout_ms = static_cast<std::int32_t>(to_millis(config_.max_poll_interval)),
      .topics = topics_,
      .assignor = config_.remote_assignor,
      .owned = by_topic_id(owned)};
  // A static member that closes must keep its subscription, or it would lose its partitions.
  if (is_stable() && !subscribed()) request.topics.reset();
  asking_ = true;
  link_.call(request, config_.request_timeout,
             [this, round = round_](ErrorCode error, const auto& answer) {
               if (round != round_) return;
               asking_ = false;
               on_answer(error, answer);
             });
}

// (2) The coordinator sets the pace, so session.timeout.ms and heartbeat.interval.ms are its own.
void ConsumerGroupMember::on_answer(ErrorCode error, const ConsumerGroupHeartbeatResponse& answer) {
  if (is_retriable(error)) return heartbeat_after(config_.retry_backoff.first);
  if (error == ErrorCode::unknown_member_id || error == ErrorCode::fenced_member_epoch) {
    return on_lost(error);
  }
  if (error != ErrorCode::none) return on_fatal(error);
  state_ = State::stable;
  membership_.generation = answer.member_epoch.value;
  if (answer.assignment) assigned_ = ids_in(answer.assignment->topics);
  heartbeat_after(has_more_to_say_ ? 0ms : std::chrono::milliseconds(answer.heartbeat_interval_ms));
  look_for_news();
}

void ConsumerGroupMember::on_metadata() {
  GroupMember::on_metadata();
  look_for_news();
}

void ConsumerGroupMember::look_for_news() {
  if (!is_stable() || !subscribed()) return;
  const Named partitions = readable();
  if (partitions.size() < assigned_.size()) metadata_.refresh();
  if (partitions != taken_) hooks_.on_available();
}

ConsumerGroupMember::Named ConsumerGroupMember::readable() {
  Named partitions;
  for (const std::string& topic : topics_) {
    const Uuid id = metadata_.track(topic).id;
    for (auto each = assigned_.lower_bound({id}); each != assigned_.end() && each->topic == id;
         ++each) {
      partitions[{topic, each->index}] = *each;
    }
  }
  return partitions;
}

// (3)
std::optional<std::vector<TopicPartition>> ConsumerGroupMember::take_assignment() {
  if (!is_stable()) return std::nullopt;
  Named now = readable();
  if (now == taken_) return std::nullopt;
  taken_ = std::move(now);
  std::vector<TopicPartition> partitions;
  for (const auto& [partition, id] : *taken_) {
    partitions.push_back(partition);
    in_use_.insert(id);
  }
  return partitions;
}

// (4) Not sooner: the next owner starts from the commits that were on their way.
void ConsumerGroupMember::on_assignment_applied() {
  if (!taken_) return;
  in_use_.clear();
  for (const auto& [partition, id] : *taken_) in_use_.insert(id);
  heartbeat_after(0us);
}

void ConsumerGroupMember::reset_generation(State next) {
  GroupMember::reset_generation(next);
  assigned_.clear();
  taken_.reset();
  in_use_.clear();
  asking_ = has_more_to_say_ = false;
}

// It is tried once. If it is lost, the session times out instead. A static member says that it will
// be back. Without that, its successor would be refused for as long as its session lasts.
void ConsumerGroupMember::leave(Task on_left) {
  const bool may_be_member = state_ != State::unjoined;
  reset_generation(State::unjoined);
  request_rejoin();
  const auto done = [on_left = std::move(on_left)](auto&&...) { on_left ? on_left() : void(); };
  if (!may_be_member) return done();
  const GroupEpoch epoch = config_.instance_id ? away_epoch : leaving_epoch;
  link_.call(ConsumerGroupHeartbeatRequest{membership_.group_id, membership_.member_id, epoch,
                                           config_.instance_id},
             config_.request_timeout, done);
}

}  // namespace minikafka
