// Getting into a group, and staying in it. group_member.cpp says how.
#pragma once

#include "client/cluster/coordinator_link.h"
#include "client/cluster/metadata_cache.h"
#include "client/consumer/consumer_config.h"
#include "client/consumer/range_assignor.h"
#include "minikafka/types.h"

namespace minikafka {

struct MemberHooks {
  Task on_available;  // The next poll has something to do.
  std::function<void(ErrorCode)> on_error;
};

class GroupMember {
 public:
  GroupMember(Runtime runtime, const ConsumerConfig& config, MetadataCache& metadata,
              MemberHooks hooks);

  // With no topics it is no member, and commits without a member id.
  void set_topics(std::vector<std::string> topics);
  [[nodiscard]] bool subscribed() const { return !topics_.empty(); }
  [[nodiscard]] bool is_stable() const { return state_ == State::stable; }
  // Another consumer has its group.instance.id. It never joins again.
  [[nodiscard]] bool is_fenced() const { return fenced_; }
  [[nodiscard]] const GroupMembership& membership() const { return membership_; }
  // Under which member id and generation to commit now, or why the coordinator would refuse.
  [[nodiscard]] Result<GroupMembership> membership_for_commit() const;

  // Only a poll starts a rebalance, and only a poll takes its result.
  void on_poll();
  [[nodiscard]] bool must_join() const { return subscribed() && must_join_; }
  void join();
  [[nodiscard]] std::optional<std::vector<TopicPartition>> take_assignment() {
    return std::exchange(assignment_, std::nullopt);
  }

  void on_metadata();
  // Acts on an error that says something about this member, if it is still who it was when it
  // asked.
  void on_refusal(ErrorCode error, const GroupMembership& asked_as);
  void leave(Task on_left);
  void disconnect();

 private:
  enum class State : std::uint8_t { unjoined, rebalancing, stable };

  void send_join();
  void on_joined(const JoinGroupResponse& answer);
  void assign_as_leader(const Subscriptions& members, const InstanceIds& instances);
  void sync(const Assignments& assignments);
  void on_join_failed(ErrorCode error);
  void on_fenced();
  void heartbeat_after(Duration delay);
  void request_rejoin();
  void reset_generation(State next);

  Runtime runtime_;
  const ConsumerConfig& config_;
  MetadataCache& metadata_;
  MemberHooks hooks_;
  CoordinatorLink link_;
  std::vector<std::string> topics_;
  GroupMembership membership_;
  State state_ = State::unjoined;
  bool must_join_ = false;
  bool fenced_ = false;
  std::optional<std::vector<TopicPartition>> assignment_;  // Until a poll takes it.
  PartitionCounts partition_counts_;                       // What it assigned, if it is the leader.
  std::int64_t round_ = 0;  // Rises with each reset, so that late answers are ignored.
  Timer timer_;             // The next heartbeat, or the end of a pause.
  Timer poll_timer_;
  Delays leaving_;
};

}  // namespace minikafka
