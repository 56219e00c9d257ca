// A group whose members have group.protocol=consumer. consumer_group.cpp says how it works.
#pragma once

#include "broker/base/context.h"
#include "broker/coordinators/coordinator_events.h"
#include "broker/groups/group.h"
#include "broker/groups/reconciliation.h"

namespace minikafka {

class ConsumerGroup {
 public:
  using Member = StoredConsumerGroup::Member;
  // Appends the records to the coordinator's log as one batch, or says why it could not.
  using Append = std::function<ErrorCode(const std::vector<ConsumerGroupRecord>&)>;

  // `stored` is what the log has of it. Its members carry on, each with a fresh session.
  ConsumerGroup(std::string id, BrokerContext& broker, Append append,
                std::optional<StoredConsumerGroup> stored = {});

  [[nodiscard]] const StoredConsumerGroup& stored() const { return group_; }
  // False until the first member's join has been appended.
  [[nodiscard]] bool exists() const { return exists_; }
  [[nodiscard]] GroupState state() const;
  [[nodiscard]] bool is_subscribed(const std::string& topic) const;
  // Null if there is none.
  [[nodiscard]] const Member* find(const std::string& member_id) const;

  // The request must be well formed. Send the answer only when the log is replicated.
  [[nodiscard]] ConsumerGroupHeartbeatResponse heartbeat(
      const ConsumerGroupHeartbeatRequest& request, const std::string& client_id);
  // For a tool's LeaveGroup.
  [[nodiscard]] ErrorCode evict(const MemberIdentity& who);

  [[nodiscard]] Decision<ErrorCode> check_commit(const MemberIdentity& who, GroupEpoch epoch,
                                                 const PartitionIds& partitions,
                                                 bool in_transaction) const;

 private:
  struct Clocks {
    explicit Clocks(Clock& clock) : session(clock), revocation(clock) {}

    Timer session;
    Timer revocation;
  };

  // Empty if no member has that instance id.
  [[nodiscard]] std::string holder_of(const NullableString& instance_id) const;
  [[nodiscard]] ErrorCode check_identity(const MemberIdentity& who) const;
  [[nodiscard]] Decision<ErrorCode> check_heartbeat(const ConsumerGroupHeartbeatRequest& request,
                                                    const ReportedPartitions& reported) const;
  void update_subscription(StoredConsumerGroup& next, const ConsumerGroupHeartbeatRequest& request,
                           const std::string& client_id) const;
  void update_targets(StoredConsumerGroup& next) const;
  [[nodiscard]] MemberTarget target_of(const StoredConsumerGroup& next, const Member& member) const;

  [[nodiscard]] ErrorCode leave(const ConsumerGroupHeartbeatRequest& request);
  [[nodiscard]] ErrorCode remove(const std::string& member_id, RemovalReason reason,
                                 Duration timeout = {});
  // Swaps `next` with the group's state, if its records could be appended.
  [[nodiscard]] ErrorCode change_to(StoredConsumerGroup& next);
  void restart_clocks(const std::string& member_id);
  void remove_after(Timer& timer, Duration delay, const std::string& member_id,
                    RemovalReason reason, Duration timeout);

  void tell_changes(const StoredConsumerGroup& before, const std::string& member_id,
                    std::source_location reconciled) const;
  void tell_targets() const;

  std::string id_;
  BrokerContext& broker_;
  Append append_;
  bool exists_;
  StoredConsumerGroup group_;
  std::map<std::string, Clocks> clocks_;  // By member id.
};

}  // namespace minikafka
