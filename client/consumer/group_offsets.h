// group_offsets.h: stores a group's positions with its coordinator, and reads them back.
//
// A committed offset is where the partition's next reader will start. It says nothing about what
// was processed: that depends on whether the application commits before its work or after.
//
// Invariant: commits go one at a time, so the retry of an old one cannot undo a newer one.
// In Kafka:  ConsumerCoordinator.
// Lesson:    commit-order.
#pragma once

#include "client/consumer/fetcher.h"
#include "client/consumer/group_member.h"
#include "common/protocol/group_offsets.h"

namespace minikafka {

class GroupOffsets {
 public:
  GroupOffsets(Runtime runtime, const ConsumerConfig& config, Brokers& brokers,
               GroupMember& member);

  // Without a callback, it is an automatic commit.
  void commit(const Positions& positions, const ReadMarks& read,
              std::function<void(ErrorCode)> on_committed);
  [[nodiscard]] bool idle() const { return commits_.empty(); }
  // Runs the task once no commit is under way, which may be at once.
  void when_idle(Task task);

  // Waits for any transaction that has sent offsets for these partitions to end.
  void fetch(const std::vector<TopicPartition>& partitions, const OnPositions& on_found);
  void hang_up() { link_.hang_up(); }

 private:
  struct Commit {
    Positions positions;
    ReadMarks read;
    GroupMembership as;
    std::function<void(ErrorCode)> on_committed;
  };

  void send_next();
  void report(const Commit& commit, ErrorCode error);

  Runtime runtime_;
  const ConsumerConfig& config_;
  GroupMember& member_;
  CoordinatorLink link_;
  std::deque<Commit> commits_;
  std::vector<Task> when_idle_;
  Positions known_;  // As far as this consumer has read or written them.
};

// Leaves out the partitions for which nothing is committed.
[[nodiscard]] Committed committed_in(const OffsetFetchResponse& response);

}  // namespace minikafka
