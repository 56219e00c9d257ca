// What a consumer with a group.id does for its group: rebalances and commits. See group_client.cpp.
#pragma once

#include "client/consumer/fetcher.h"
#include "client/consumer/group_member.h"

namespace minikafka {

class GroupClient {
 public:
  GroupClient(Runtime runtime, const ConsumerConfig& config, MetadataCache& metadata,
              Fetcher& fetcher, MemberHooks hooks);

  void subscribe(std::vector<std::string> topics, RebalanceListener listener);
  // Returns false if the listener has destroyed the consumer.
  [[nodiscard]] bool unsubscribe();
  [[nodiscard]] bool subscribed() const { return member_->subscribed(); }
  [[nodiscard]] ErrorCode fatal_error() const { return member_->fatal_error(); }
  [[nodiscard]] bool has_assignment() const { return has_assignment_; }
  // Who it was when it got its partitions. An evicted member must give its old id, to be refused.
  [[nodiscard]] const GroupMembership& membership() const { return membership_; }

  // Why it has no partition, or cannot reach its coordinator. Empty if all is well.
  [[nodiscard]] std::string obstacle() const;

  // Without a callback, it is an automatic commit.
  void commit(const Positions& positions, std::function<void(ErrorCode)> on_committed);
  void fetch_committed(const std::vector<TopicPartition>& partitions, const OnCommitted& on_found);

  // Returns whether this poll may go on to return records.
  [[nodiscard]] bool on_poll();
  void on_metadata() { member_->on_metadata(); }

  void close(Task on_left);
  void disconnect();

 private:
  struct Commit {
    Positions positions;
    GroupMembership member;
    std::function<void(ErrorCode)> on_committed;
  };

  void assign(const std::vector<TopicPartition>& partitions);
  // Gives up all its partitions. This and the next return false if the listener has destroyed the
  // consumer.
  [[nodiscard]] bool revoke();
  [[nodiscard]] bool revoke_all_but(const std::vector<TopicPartition>& wanted);
  void commit_automatically();
  void ask_for_poll();
  void send_next_commit();
  void report(const Commit& commit, ErrorCode error);
  // Runs the task once no commit is waiting for its answer, which may be at once.
  void after_commits(Task task);

  Runtime runtime_;
  const ConsumerConfig& config_;
  Fetcher& fetcher_;
  Task on_available_;
  std::unique_ptr<GroupMember> member_;
  CoordinatorLink link_;  // Not the member's, on which a JoinGroup may wait for minutes.
  RebalanceListener listener_;
  GroupMembership membership_;
  bool has_assignment_ = false;
  std::deque<Commit> commits_;  // The first has been sent.
  std::vector<Task> after_commits_;
  Positions known_;  // The committed offsets, as far as this consumer has read or written them.
  Time next_commit_;
  Timer reminder_;
  Lifetime lifetime_;
};

}  // namespace minikafka
