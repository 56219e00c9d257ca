// Requests to coordinators, and their answers as the text that gets recorded.
#pragma once

#include "common/protocol/group_offsets.h"
#include "common/protocol/groups.h"
#include "common/protocol/inspection.h"
#include "common/protocol/transactions.h"
#include "tests/unit/differential/questions.h"

namespace minikafka::differential {

// "NONE", or "NONE UNKNOWN_TOPIC_OR_PARTITION" in the order of the partitions' names.
[[nodiscard]] std::string text(const PartitionOutcomes& topics);
[[nodiscard]] BrokerId another_than(BrokerId broker);

// A holder of a transactional id. Copy it to keep a holder that has fallen behind.
struct Transactor {
  Interview& kafka;
  std::string id;
  BrokerId coordinator;
  ProducerId producer_id;
  ProducerEpoch epoch;
  bool v2 = false;  // The protocol that its writes follow. The cluster has version 2.

  // Returns once the id's coordinator is ready.
  Transactor(Interview& interview, std::string transactional_id);
  void find_coordinator();

  // As a new producer, and as the running one that asks for a new epoch.
  std::string init(std::int32_t timeout_ms = 600'000);
  std::string bump(Version version = 4);
  std::string add(const std::vector<TopicPartition>& partitions, Version version = 3) const;
  std::string add_offsets(const std::string& group, Version version = 2) const;
  std::string end(bool commit, Version version = 2) const;
  std::string end_v2(bool commit);  // It takes the id and epoch of the answer.
  // To broker 1.
  std::string write(const TopicPartition& partition, std::string_view letters,
                    std::int32_t sequence) const;
  [[nodiscard]] ProduceRequest write_request(const TopicPartition& partition,
                                             std::string_view letters, std::int32_t sequence) const;

  [[nodiscard]] std::string describe() const;
  void await_state(const std::string& state) const;
  // Must succeed. Returns when the markers are written.
  void finish(bool commit) const;

 private:
  std::string take(const auto& response);
};

// One group, and one partition of a topic that it reads.
struct GroupProbe {
  Interview& kafka;
  std::string id;
  TopicPartition partition;
  BrokerId coordinator;

  // Returns once the group's coordinator is ready.
  GroupProbe(Interview& interview, std::string group_id, TopicPartition read);
  void find_coordinator();

  [[nodiscard]] OffsetCommitRequest commit_request(std::int64_t offset,
                                                   const std::string& member = "",
                                                   std::int32_t generation = -1) const;
  std::string commit(std::int64_t offset, const std::string& member = "",
                     std::int32_t generation = -1) const;
  std::string commit_in(const Transactor& transaction, std::int64_t offset,
                        const std::string& member = "", std::int32_t generation = -1) const;
  [[nodiscard]] std::string committed(bool require_stable = false, Version version = 7) const;

  [[nodiscard]] std::string describe() const;
  void await_state(const std::string& state) const;
  std::string remove() const;
};
[[nodiscard]] std::string text(const OffsetFetchResponse& response);

// A member, with a connection on which its join or its sync can wait.
struct MemberProbe {
  const GroupProbe& group;
  std::string name;  // It is also its metadata.
  JoinGroupRequest request;
  std::int32_t generation = -1;
  Line line;

  MemberProbe(const GroupProbe& of, std::string letter, std::int32_t session_ms = 600'000,
              std::int32_t rebalance_ms = 600'000);
  [[nodiscard]] const std::string& id() const { return request.member_id; }

  // Gets a member id first, if it has none.
  void send_join();
  std::string joined();
  std::string join();
  void send_sync(const std::vector<const MemberProbe*>& assigned = {});
  std::string synced();
  std::string sync(const std::vector<const MemberProbe*>& assigned = {});
  [[nodiscard]] std::string heartbeat(std::optional<std::int32_t> claimed = {}) const;
  std::string leave(Version version = 3) const;
};

}  // namespace minikafka::differential
