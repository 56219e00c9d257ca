#include "client/consumer/group_offsets.h"

#include "client/cluster/commit_epoch.h"
#include "client/consumer/consumer_events.h"

namespace minikafka {

GroupOffsets::GroupOffsets(Runtime runtime, const ConsumerConfig& config, Brokers& brokers,
                           GroupMember& member)
    : runtime_(runtime),
      config_(config),
      member_(member),
      link_(runtime, config, brokers, CoordinatorKind::group, *config.group_id) {}

void GroupOffsets::commit(const Positions& positions, const ReadMarks& read,
                          std::function<void(ErrorCode)> on_committed) {
  const Result<GroupMembership> as = member_.credentials();
  if (positions.empty()) return on_committed ? on_committed(ErrorCode::none) : void();
  if (!as) return report({positions, read, {}, std::move(on_committed)}, as.error());
  commits_.push_back({positions, read, *as, std::move(on_committed)});
  if (commits_.size() == 1) send_next();
}

void GroupOffsets::send_next() {
  if (commits_.empty()) {
    for (const Task& task : std::exchange(when_idle_, {})) task();
    return;
  }
  const Commit& next = commits_.front();
  OffsetCommitRequest request{next.as.group_id, Generation(next.as.generation), next.as.member_id};
  for (const auto& [partition, offset] : next.positions) {
    add_partition(request.topics, partition.topic,
                  {partition.index, Offset(offset), commit_epoch(next.read, partition, offset)});
  }
  link_.call_with_retries(std::move(request), config_.api_timeout,
                          [this](ErrorCode error, const auto&) {
                            report(commits_.front(), error);
                            member_.on_refusal(error, commits_.front().as.generation);
                            commits_.pop_front();
                            send_next();
                          });
}

void GroupOffsets::report(const Commit& commit, ErrorCode error) {
  CommitAnswered event{.automatic = !commit.on_committed, .error = error};
  for (const auto& [partition, offset] : commit.positions) {
    const bool news = !known_.contains(partition) || known_[partition] != offset;
    if (news || !event.automatic) event.positions.push_back({partition, Offset(offset)});
    if (error == ErrorCode::none) known_[partition] = offset;
  }
  if (!event.positions.empty()) runtime_.events.emit(std::move(event));
  if (commit.on_committed) commit.on_committed(error);
}

void GroupOffsets::when_idle(Task task) { idle() ? task() : when_idle_.push_back(std::move(task)); }

void GroupOffsets::fetch(const std::vector<TopicPartition>& partitions,
                         const OnPositions& on_found) {
  OffsetFetchRequest request{
      .group_id = *config_.group_id, .topics = by_topic(partitions), .require_stable = true};
  link_.call_with_retries(std::move(request), config_.api_timeout,
                          [=, this](ErrorCode error, const auto& response) {
                            if (error != ErrorCode::none) return on_found(error);
                            const Committed committed = committed_in(response);
                            for (const auto& [partition, at] : committed)
                              known_[partition] = at.offset.value;
                            on_found(committed);
                          });
}

Committed committed_in(const OffsetFetchResponse& response) {
  Committed committed;
  for (const auto& [topic, partitions] : response.topics) {
    for (const auto& entry : partitions) {
      if (!entry.offset.known()) continue;
      committed[{topic, entry.index}] = {entry.offset, entry.leader_epoch};
    }
  }
  return committed;
}

}  // namespace minikafka
