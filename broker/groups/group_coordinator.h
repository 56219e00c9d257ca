// The coordinator of the groups in one partition of __consumer_offsets. It gives each Group its
// clock and its storage, and keeps the offsets. In Kafka: GroupCoordinatorShard.
#pragma once

#include "broker/coordinators/coordinator_log.h"
#include "broker/groups/committed_offsets.h"
#include "broker/groups/consumer_group.h"
#include "broker/groups/group.h"
#include "common/records/marker.h"

namespace minikafka {

class GroupCoordinator final : private CoordinatorLog::Reader {
 public:
  struct Entry {
    Entry(const std::string& id, BrokerContext& broker);

    [[nodiscard]] GroupState state() const {
      return consumers ? consumers->state() : group.state();
    }

    // A group has one protocol at a time. While there are `consumers`, the classic group is blank.
    Group group;
    std::optional<ConsumerGroup> consumers;
    CommittedOffsets offsets;
    Timestamp changed = -1;  // When the group was last stored.
    Offset written_end;      // Of its last write to the log.
    std::int64_t last_store = 0;
    Timer timer;
  };
  using Entries = std::map<std::string, Entry, std::less<>>;

  struct Commit {
    std::string group_id;
    MemberIdentity member;
    Generation generation;
    std::string client_id;
    ProducerStamp producer;  // If it is part of a transaction.
    std::vector<std::pair<TopicPartition, StoredOffset>> offsets;
    bool knows_member_epochs = false;  // An OffsetCommit from version 9.
  };

  GroupCoordinator(BrokerContext& broker, Replica& replica);

  [[nodiscard]] bool loaded() const { return log_.loaded(); }
  [[nodiscard]] const Entries& entries() const { return entries_; }
  // Null if there is no such group.
  [[nodiscard]] const Entry* find(const std::string& id) const;

  // Lets `act` work on the group, which is created if need be, and then does what it now needs.
  void with_group(const std::string& id, const std::function<void(Group&, Time now)>& act);
  void join(const JoinGroupRequest& request, const Group::JoinContext& context,
            const OnJoined& reply);
  void heartbeat(const ConsumerGroupHeartbeatRequest& request, const std::string& client_id,
                 const std::function<void(const ConsumerGroupHeartbeatResponse&)>& reply);
  // The group must exist, and may have either protocol.
  [[nodiscard]] ErrorCode leave(const std::string& id, const MemberIdentity& who);
  void commit(const Commit& commit, const OnOutcome& reply);
  void remove(const std::string& id, const OnOutcome& reply);
  // The group must exist.
  void remove_offsets(const std::string& id, std::vector<TopicPartition> partitions,
                      const OnOutcome& reply);
  // Waits for the commits that are on their way. After an error, the coordinator may be gone.
  void await_writes(OnOutcome on_outcome) {
    log_.await_replay(write_timeout_, std::move(on_outcome));
  }

  void on_metadata();
  void resign();

 private:
  [[nodiscard]] static bool is_too_large(ErrorCode error) {
    return error == ErrorCode::message_too_large || error == ErrorCode::record_list_too_large;
  }

  void replay(Batch batch) override;
  void on_loaded() override;

  Entry& entry_for(const std::string& id);
  void replay_offset(const OffsetRecord& record, Offset written_at, ProducerId transaction);
  void replay_marker(const Marker& marker);
  [[nodiscard]] ErrorCode write(Entry& entry, const std::vector<InternalRecord>& records,
                                const ProducerStamp& producer = {});
  void store(const std::string& id, Entry& entry, StoredGroup stored);
  [[nodiscard]] Decision<ErrorCode> check_commit(Entry& entry, const Commit& commit);
  void add_consumer_group(const std::string& id, std::optional<StoredConsumerGroup> stored);
  [[nodiscard]] ErrorCode make_way_for_consumer_group(const std::string& id, Entry& entry);
  [[nodiscard]] ErrorCode forget_consumer_group(const std::string& id, Entry& entry);
  [[nodiscard]] ErrorCode forget_offsets(const std::string& id, Entry& entry,
                                         const std::vector<TopicPartition>& partitions);
  [[nodiscard]] ErrorCode forget_group(const std::string& id, bool expired);
  void expire_idle();

  BrokerContext& broker_;
  CoordinatorLog log_;
  Duration write_timeout_;
  Entries entries_;
  std::int64_t stores_ = 0;                     // Numbers the writes of groups.
  std::map<std::string, StoredGroup> loading_;  // Empty once loaded, like the next.
  std::map<std::string, std::optional<StoredConsumerGroup>> loading_consumers_;
  std::map<ProducerId, std::set<std::string>> transacting_;  // Groups with offsets pending.
  std::map<std::string, Uuid> topics_;                       // As of the last metadata.
  Timer expiry_timer_;
};

}  // namespace minikafka
