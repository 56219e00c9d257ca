// A member with group.protocol=consumer. consumer_group_member.cpp says how it gets its partitions.
#pragma once

#include "client/consumer/group_member.h"
#include "common/protocol/consumer_groups.h"

namespace minikafka {

class ConsumerGroupMember final : public GroupMember {
 public:
  using GroupMember::GroupMember;

  [[nodiscard]] std::optional<std::vector<TopicPartition>> take_assignment() override;
  void on_assignment_applied() override;
  void on_metadata() override;
  // A refused commit changes nothing here. The next heartbeat tells whether it is still a member.
  void on_refusal(ErrorCode /*error*/, const GroupMembership& /*asked_as*/) override {}
  void leave(Task on_left) override;

 private:
  using Named = std::map<TopicPartition, PartitionId>;

  void on_topics_changed() override;
  void send_join() override;
  void reset_generation(State next) override;

  void heartbeat_after(Duration delay);
  void send_heartbeat();
  void on_answer(ErrorCode error, const ConsumerGroupHeartbeatResponse& answer);
  // Those of the assigned partitions that are of its topics, as far as it knows their ids.
  [[nodiscard]] Named readable();
  void look_for_news();

  PartitionIds assigned_;       // By the coordinator's last answer.
  std::optional<Named> taken_;  // By the last poll.
  PartitionIds in_use_;         // Those taken, and those whose last commit is on its way.
  bool asking_ = false;
  bool has_more_to_say_ = false;  // Than the heartbeat that is on its way.
};

}  // namespace minikafka
