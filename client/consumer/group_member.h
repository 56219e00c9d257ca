// group_member.h: getting into a group, and staying in it.
//
//   outside --JoinGroup, SyncGroup--> inside --Heartbeat, Heartbeat, ...
//
// Heartbeats go on in the background, so they show only that the process lives. An application that
// is stuck would keep its partitions for ever, which is why the member itself leaves when nobody
// has polled for max.poll.interval.ms. The application finds out at its next commit or poll.
//
// Invariant: a member's generation is one in which it was given its partitions.
// In Kafka:  AbstractCoordinator, with the classic protocol.
// Lesson:    slow-consumer.
#pragma once

#include "client/cluster/coordinator_link.h"
#include "client/cluster/metadata_cache.h"
#include "client/consumer/consumer_config.h"
#include "client/consumer/range_assignor.h"
#include "minikafka/types.h"

namespace minikafka {

struct MemberHooks {
  Task on_news;  // The next poll has something to do.
  std::function<void(ErrorCode)> on_error;
};

class GroupMember {
 public:
  GroupMember(Runtime runtime, const ConsumerConfig& config, MetadataCache& metadata,
              MemberHooks hooks);

  // With no topics it is no member, and commits as an outsider.
  void set_topics(std::vector<std::string> topics);
  [[nodiscard]] bool subscribed() const { return !topics_.empty(); }
  [[nodiscard]] bool inside() const { return state_ == State::inside; }
  [[nodiscard]] const GroupMembership& membership() const { return membership_; }
  // Under which name to commit now, or why the coordinator would refuse.
  [[nodiscard]] Result<GroupMembership> credentials() const;

  // Only a poll starts a rebalance, and only a poll takes up its result.
  void on_poll();
  [[nodiscard]] bool must_join() const { return subscribed() && must_join_; }
  void join();
  [[nodiscard]] std::optional<std::vector<TopicPartition>> take_share() {
    return std::exchange(share_, std::nullopt);
  }

  void on_metadata();
  // Acts on an error that says something about this member, if it was in that generation.
  void on_refusal(ErrorCode error, std::int32_t generation);
  void leave(Task on_left);
  void hang_up();

 private:
  enum class State : std::uint8_t { outside, joining, inside };

  void ask_to_join();
  void on_joined(const JoinGroupResponse& answer);
  void lead(const Subscriptions& members);
  void sync(const Shares& shares);
  void on_join_failed(ErrorCode error);
  void heartbeat_after(Duration delay);
  void request_rejoin();
  void drop_out(State next);

  Runtime runtime_;
  const ConsumerConfig& config_;
  MetadataCache& metadata_;
  MemberHooks hooks_;
  CoordinatorLink link_;
  std::vector<std::string> topics_;
  GroupMembership membership_;
  State state_ = State::outside;
  bool must_join_ = false;
  std::optional<std::vector<TopicPartition>> share_;  // Until a poll takes it.
  PartitionCounts dealt_;                             // What it assigned, if it is the leader.
  std::int64_t round_ = 0;  // Rises at each change of course, so that late answers are ignored.
  Timer timer_;             // The next heartbeat, or the end of a pause.
  Timer poll_timer_;
  Delays leaving_;
};

}  // namespace minikafka
