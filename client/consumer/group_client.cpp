// group_client.cpp: how a partition, and its position, pass from one consumer to the next.
//
//   in a poll():       (1) commit, if automatic --> (2) on_revoked --> (3) join
//   in a later poll(): (4) on_assigned --> (5) fetch the committed offsets --> records
//
// That is the classic protocol. Under KIP-848 a member joins only once. After that, one poll takes
// (1), (2) and (4), and only for the partitions that move.
//
// A member gives up its partitions inside poll(), because a call to poll() says that the
// application has finished with the earlier records. That is also why an automatic commit is made
// there and not on a timer: it stores the positions that earlier polls reached.
//
// A committed offset is only where the next reader will start. If the application commits before
// its work, a crash in between skips records. If it commits afterwards, a crash repeats them.
//
// Invariant: a member gives up all its partitions before it joins again.
// In Kafka:  ConsumerCoordinator, with eager rebalancing; AsyncKafkaConsumer.
// Lessons:   commit-order, auto-commit, slow-consumer.
#include "client/consumer/group_client.h"

#include "client/cluster/commit_epoch.h"
#include "client/consumer/classic_group_member.h"
#include "client/consumer/consumer_events.h"
#include "client/consumer/consumer_group_member.h"
#include "common/protocol/group_offsets.h"

namespace minikafka {

namespace {

std::unique_ptr<GroupMember> make_member(Runtime runtime, const ConsumerConfig& config,
                                         MetadataCache& metadata, MemberHooks hooks) {
  if (config.consumer_protocol) {
    return std::make_unique<ConsumerGroupMember>(runtime, config, metadata, std::move(hooks));
  }
  return std::make_unique<ClassicGroupMember>(runtime, config, metadata, std::move(hooks));
}

}  // namespace

GroupClient::GroupClient(Runtime runtime, const ConsumerConfig& config, MetadataCache& metadata,
                         Fetcher& fetcher, MemberHooks hooks)
    : runtime_(runtime),
      config_(config),
      fetcher_(fetcher),
      on_available_(hooks.on_available),
      member_(make_member(runtime, config, metadata, std::move(hooks))),
      link_(runtime, config, metadata.brokers(), CoordinatorKind::group, *config.group_id),
      membership_{*config.group_id},
      next_commit_(runtime.clock.now() + config.auto_commit_interval),
      reminder_(runtime.clock) {}

void GroupClient::subscribe(std::vector<std::string> topics, RebalanceListener listener) {
  if (!subscribed()) fetcher_.assign({});
  listener_ = std::move(listener);
  member_->set_topics(std::move(topics));
}

bool GroupClient::unsubscribe() {
  if (!subscribed()) return true;
  if (!revoke()) return false;
  member_->set_topics({});
  membership_ = {*config_.group_id};
  after_commits([this] { member_->leave({}); });
  return true;
}

bool GroupClient::on_poll() {
  member_->on_poll();
  ask_for_poll();
  if (subscribed()) {
    if (const auto partitions = member_->take_assignment()) {
      assign(*partitions);
      return false;
    }
    if (member_->must_join() && !revoke()) return false;
    // (3) The commits must be answered first: the next owner starts from them.
    if (member_->must_join()) commits_.empty() ? member_->join() : after_commits(on_available_);
    if (!has_assignment_) return false;
    membership_ = member_->membership();  // Under KIP-848 its epoch rises without a new assignment.
  }
  if (runtime_.clock.now() >= next_commit_ && commits_.empty()) commit_automatically();
  return true;
}

// (4) A partition that it does not have just now starts from its committed offset. In a classic
// group that is each of them, also one that this member had before.
void GroupClient::assign(const std::vector<TopicPartition>& partitions) {
  membership_ = member_->membership();
  // After a quiet time this link may lead to a replaced coordinator, which would answer (5) with
  // old offsets. The member's has just given an assignment, so it still has the role.
  link_.follow(member_->link());
  if (!revoke_all_but(partitions)) return;
  std::vector<TopicPartition> added = partitions;
  const std::vector<TopicPartition> kept = fetcher_.assignment();
  std::erase_if(added, [&](const auto& each) { return std::ranges::binary_search(kept, each); });
  if (!has_assignment_) next_commit_ = runtime_.clock.now() + config_.auto_commit_interval;
  has_assignment_ = true;
  fetcher_.assign(partitions);
  runtime_.events.emit(PartitionsAssigned{membership_.group_id, membership_.generation, partitions,
                                          config_.consumer_protocol});
  after_commits([this] { member_->on_assignment_applied(); });
  on_available_();
  const auto on_assigned = listener_.on_assigned;  // It may destroy this consumer.
  if (on_assigned) on_assigned(added);
}

bool GroupClient::revoke() { return !std::exchange(has_assignment_, false) || revoke_all_but({}); }

// (1) and (2). A member that was evicted does not commit: its partitions may have another owner.
bool GroupClient::revoke_all_but(const std::vector<TopicPartition>& wanted) {
  std::vector<TopicPartition> kept;
  std::vector<TopicPartition> revoked;
  for (const TopicPartition& partition : fetcher_.assignment()) {
    (contains(wanted, partition) ? kept : revoked).push_back(partition);
  }
  if (revoked.empty()) return true;
  if (member_->is_stable()) commit_automatically();
  runtime_.events.emit(PartitionsRevoked{revoked, !member_->is_stable(), kept});
  const Lifetime::Watch alive = lifetime_.watch();
  const auto on_revoked = listener_.on_revoked;
  if (on_revoked) on_revoked(revoked);
  if (alive.expired()) return false;
  fetcher_.assign(kept);
  return true;
}

std::string GroupClient::obstacle() const {
  std::string unreached = (subscribed() ? member_->link() : link_).obstacle();
  if (!unreached.empty() || !subscribed() || !fetcher_.assignment().empty()) return unreached;
  return "group " + *config_.group_id +
         (has_assignment_ ? " has given this consumer no partition"
                          : " has not finished its rebalance");
}

void GroupClient::commit_automatically() {
  if (!config_.auto_commit) return;
  next_commit_ = runtime_.clock.now() + config_.auto_commit_interval;
  commit(fetcher_.positions(), nullptr);
}

// An application that waits for records would otherwise neither commit nor stay in its group.
void GroupClient::ask_for_poll() {
  Duration delay = config_.max_poll_interval / 2;
  if (config_.auto_commit) {
    const Duration left = next_commit_ - runtime_.clock.now();
    delay = std::min(delay,
                     left > 0us ? left : std::max<Duration>(config_.auto_commit_interval, 100ms));
  }
  reminder_.start(delay, on_available_);
}

void GroupClient::close(Task on_left) {
  if (!subscribed()) commit_automatically();
  if (!revoke()) return;
  member_->set_topics({});
  fetcher_.assign({});
  after_commits([this, on_left = std::move(on_left)] { member_->leave(on_left); });
}

void GroupClient::disconnect() {
  reminder_.cancel();
  member_->disconnect();
  link_.disconnect();
}

// The member id and generation are those of this moment. A retry under a later generation could
// overwrite the offset of a partition that has gone to another member.
void GroupClient::commit(const Positions& positions, std::function<void(ErrorCode)> on_committed) {
  if (positions.empty()) return on_committed ? on_committed(ErrorCode::none) : void();
  Result<GroupMembership> member = member_->membership_for_commit();
  if (!member) return report({positions, {}, std::move(on_committed)}, member.error());
  member->read = fetcher_.read_marks();
  commits_.push_back({positions, *member, std::move(on_committed)});
  if (commits_.size() == 1) send_next_commit();
}

// Commits go one at a time. Otherwise the retry of an old one could undo a newer one.
void GroupClient::send_next_commit() {
  if (commits_.empty()) {
    for (const Task& task : std::exchange(after_commits_, {})) task();
    return;
  }
  const Commit& next = commits_.front();
  OffsetCommitRequest request{next.member.group_id, Generation(next.member.generation),
                              next.member.member_id};
  request.group_instance_id = next.member.instance_id;
  for (const auto& [partition, offset] : next.positions) {
    add_partition(
        request.topics, partition.topic,
        {partition.index, Offset(offset), commit_epoch(next.member.read, partition, offset)});
  }
  link_.call_with_retries(std::move(request), config_.api_timeout,
                          [this](ErrorCode error, const auto&) {
                            report(commits_.front(), error);
                            member_->on_refusal(error, commits_.front().member);
                            commits_.pop_front();
                            send_next_commit();
                          });
}

void GroupClient::report(const Commit& commit, ErrorCode error) {
  CommitAnswered event{.automatic = !commit.on_committed, .error = error};
  for (const auto& [partition, offset] : commit.positions) {
    const bool changed = !known_.contains(partition) || known_[partition] != offset;
    if (changed || !event.automatic) event.positions.push_back({partition, Offset(offset)});
    if (error == ErrorCode::none) known_[partition] = offset;
  }
  if (!event.positions.empty()) runtime_.events.emit(std::move(event));
  if (commit.on_committed) commit.on_committed(error);
}

void GroupClient::after_commits(Task task) {
  commits_.empty() ? task() : after_commits_.push_back(std::move(task));
}

// (5) require_stable waits for any transaction that has sent offsets for these partitions. Without
// it, this consumer could start before records that the last owner is just committing.
void GroupClient::fetch_committed(const std::vector<TopicPartition>& partitions,
                                  const OnCommitted& on_found) {
  const auto on_answer = [=, this](ErrorCode error, const OffsetFetchResponse& response) {
    if (error != ErrorCode::none) return on_found(error);
    Committed committed;
    for (const auto& [topic, entries] : response.topics) {
      for (const auto& entry : entries) {
        if (!entry.offset.known()) continue;
        committed[{topic, entry.index}] = {entry.offset, entry.leader_epoch};
        known_[{topic, entry.index}] = entry.offset.value;
      }
    }
    on_found(committed);
  };
  link_.call_with_retries(
      OffsetFetchRequest{
          .group_id = *config_.group_id, .topics = by_topic(partitions), .require_stable = true},
      config_.api_timeout, on_answer);
}

}  // namespace minikafka
