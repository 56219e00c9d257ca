// A member with group.protocol=classic. classic_group_member.cpp says how it gets its partitions.
#pragma once

#include "client/consumer/group_member.h"
#include "common/assignors/range_assignor.h"

namespace minikafka {

class ClassicGroupMember final : public GroupMember {
 public:
  using GroupMember::GroupMember;

  [[nodiscard]] std::optional<std::vector<TopicPartition>> take_assignment() override {
    return std::exchange(assignment_, std::nullopt);
  }
  void on_metadata() override;
  void on_refusal(ErrorCode error, const GroupMembership& asked_as) override;
  void leave(Task on_left) override;
  void disconnect() override;

 private:
  void on_topics_changed() override { request_rejoin(); }
  void send_join() override;
  void reset_generation(State next) override;

  void on_joined(const JoinGroupResponse& answer);
  void assign_as_leader(const Subscriptions& members, const InstanceIds& instances);
  void sync(const Assignments& assignments);
  void on_join_failed(ErrorCode error);
  void heartbeat_after(Duration delay);

  std::optional<std::vector<TopicPartition>> assignment_;  // Until a poll takes it.
  PartitionCounts partition_counts_;                       // What it assigned, if it is the leader.
  Delays leaving_{runtime_.clock};
};

}  // namespace minikafka
