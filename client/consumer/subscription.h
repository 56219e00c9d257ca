// subscription.h: what poll() does for the group before it returns records.
//
// Partitions change hands only here, inside poll(), when the application has finished with all that
// it was given. That is also why an automatic commit is safe here and nowhere else: it stores the
// positions that earlier polls reached.
//
//   commit -> on_revoked -> join, sync -> on_assigned -> read from the committed offsets
//
// Invariant: a member gives up all its partitions before it joins again.
// In Kafka:  ConsumerCoordinator.poll, with eager rebalancing.
// Lessons:   commit-order, slow-consumer.
#pragma once

#include "client/consumer/group_offsets.h"

namespace minikafka {

class Subscription {
 public:
  Subscription(Runtime runtime, const ConsumerConfig& config, MetadataCache& metadata,
               Fetcher& fetcher, MemberHooks hooks);

  void subscribe(std::vector<std::string> topics, RebalanceListener listener);
  // Returns false if the listener has destroyed the consumer.
  [[nodiscard]] bool unsubscribe();
  [[nodiscard]] bool subscribed() const { return member_.subscribed(); }
  [[nodiscard]] bool has_share() const { return has_share_; }
  // Who it was when it got its partitions. An evicted member must show its old name, to be refused.
  [[nodiscard]] const GroupMembership& membership() const { return membership_; }
  [[nodiscard]] GroupOffsets& offsets() { return offsets_; }

  // Returns whether this poll may go on to hand out records.
  [[nodiscard]] bool on_poll();
  void on_metadata() { member_.on_metadata(); }

  void close(Task on_left);
  void hang_up();

 private:
  void take(const std::vector<TopicPartition>& share);
  [[nodiscard]] bool give_up_share();
  void commit_automatically();
  void ask_for_poll();

  Runtime runtime_;
  const ConsumerConfig& config_;
  Fetcher& fetcher_;
  Task on_news_;
  GroupMember member_;
  GroupOffsets offsets_;
  RebalanceListener listener_;
  GroupMembership membership_;
  bool has_share_ = false;
  Time next_commit_;
  Timer reminder_;
  Lifetime lifetime_;
};

}  // namespace minikafka
