// Getting into a group, and staying in it: what both protocols share. group_member.cpp says how.
#pragma once

#include "client/cluster/coordinator_link.h"
#include "client/cluster/metadata_cache.h"
#include "client/consumer/consumer_config.h"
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
  virtual ~GroupMember() = default;

  // With no topics it is no member, and commits without a member id.
  void set_topics(std::vector<std::string> topics);
  [[nodiscard]] bool subscribed() const { return !topics_.empty(); }
  [[nodiscard]] bool is_stable() const { return state_ == State::stable; }
  // After such an error it never joins again.
  [[nodiscard]] ErrorCode fatal_error() const { return fatal_error_; }
  [[nodiscard]] const GroupMembership& membership() const { return membership_; }
  // Under which member id and generation to commit now, or why the coordinator would refuse.
  [[nodiscard]] Result<GroupMembership> membership_for_commit() const;
  [[nodiscard]] const CoordinatorLink& link() const { return link_; }

  // Only a poll makes it join, and only a poll takes an assignment.
  void on_poll();
  [[nodiscard]] bool must_join() const { return subscribed() && must_join_; }
  void join();
  // All that it may read now, if that is news.
  [[nodiscard]] virtual std::optional<std::vector<TopicPartition>> take_assignment() = 0;
  // The consumer reads nothing else any more, and its commits have been answered.
  virtual void on_assignment_applied() {}

  virtual void on_metadata();
  // Acts on an error that says something about this member, if it is still who it was when it
  // asked.
  virtual void on_refusal(ErrorCode error, const GroupMembership& asked_as) = 0;
  virtual void leave(Task on_left) = 0;
  virtual void disconnect();

 protected:
  enum class State : std::uint8_t { unjoined, rebalancing, stable };

  virtual void on_topics_changed() = 0;
  virtual void send_join() = 0;
  // Gives up the current generation, and whatever was being asked in it.
  virtual void reset_generation(State next);
  void request_rejoin();
  void on_lost(ErrorCode error);
  void on_fatal(ErrorCode error);

  Runtime runtime_;
  const ConsumerConfig& config_;
  MetadataCache& metadata_;
  MemberHooks hooks_;
  CoordinatorLink link_;
  std::vector<std::string> topics_;
  GroupMembership membership_;
  State state_ = State::unjoined;
  std::int64_t round_ = 0;  // Rises with each reset, so that late answers are ignored.
  Timer timer_;             // The next heartbeat, or the end of a pause.

 private:
  bool must_join_ = false;
  ErrorCode fatal_error_ = ErrorCode::none;
  Timer poll_timer_;
};

}  // namespace minikafka
