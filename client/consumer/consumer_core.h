// consumer_core.h: a consumer's logic, on one thread, in whichever world its Runtime gives it.
//
//   poll() <- Fetcher <- the leaders, which MetadataCache names
//                |
//           GroupClient, GroupMember <-> the group's coordinator
//
// No call blocks. A callback may call the consumer, or destroy it. Destroying it is a crash: no
// callback runs afterwards, and its group is not told.
#pragma once

#include "client/cluster/tasks.h"
#include "client/consumer/group_client.h"

namespace minikafka {

class ConsumerCore {
 public:
  // Throws InputError.
  ConsumerCore(Runtime runtime, const Settings& settings);

  [[nodiscard]] const ConsumerConfig& config() const { return config_; }

  // Each of these three replaces what the consumer read before. A partition starts at the group's
  // committed offset, if there is one, or else where auto.offset.reset says.
  void assign(const std::vector<TopicPartition>& partitions);
  // Every partition of the topic, also those that are added later.
  void assign_topic(const std::string& topic);
  // This consumer's part of the topics, as its group decides. Needs a group.id.
  void subscribe(std::vector<std::string> topics, RebalanceListener listener = {});

  [[nodiscard]] std::vector<TopicPartition> assignment() const { return fetcher_.assignment(); }
  // Whether it knows its partitions, and a position in each.
  [[nodiscard]] bool ready() const;

  // After such an error, every poll fails with it.
  [[nodiscard]] ErrorCode fatal_error() const {
    return group_ ? group_->fatal_error() : ErrorCode::none;
  }
  [[nodiscard]] Obstacles obstacles() const;

  // Runs whenever poll() has something new to do: records, an error or a step of a rebalance. It
  // runs again after a poll that leaves some, and often enough to commit and to stay in the group.
  void on_available(Task task);
  // What has been fetched, up to max.poll.records. Often nothing.
  [[nodiscard]] Result<std::vector<ConsumerRecord>> poll();

  // The offset of the next record that poll() will return. None until it is known.
  [[nodiscard]] Offset position(const TopicPartition& partition) const {
    return fetcher_.position(partition);
  }
  [[nodiscard]] Positions positions() const { return fetcher_.positions(); }
  void seek(const TopicPartition& partition, Offset offset) { fetcher_.seek(partition, {offset}); }
  // Goes back to what the group has committed, or else to where this consumer began.
  void seek_to_committed() { fetcher_.forget_positions(); }

  // Needs a group.id. It is tried again after a retriable error, up to default.api.timeout.ms.
  void commit(const Positions& positions, std::function<void(ErrorCode)> on_committed);
  [[nodiscard]] GroupMembership membership() const;
  // Commits, if that is automatic, and leaves the group.
  void close(Task on_closed);

 private:
  void on_metadata();
  void find_committed(const std::vector<TopicPartition>& partitions, const OnCommitted& on_found);
  void report(ErrorCode error);
  void require_group(std::string_view call) const;
  void notify_available();

  ConsumerConfig config_;
  Callbacks callbacks_;
  MetadataCache metadata_;
  Fetcher fetcher_;
  std::optional<GroupClient> group_;  // With a group.id.
  std::optional<std::string> whole_topic_;
  ErrorCode error_ = ErrorCode::none;  // For the next poll.
  Task on_available_;
  bool notified_ = false;
  Timer closing_;
};

}  // namespace minikafka
