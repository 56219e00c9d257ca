// The rule that reconciliation.h explains.
#include "broker/groups/reconciliation.h"

namespace minikafka {
namespace {

bool may_own_any(const ReportedPartitions& reported, const MemberAssignment::Partitions& asked) {
  return std::ranges::any_of(
      asked, [&](const auto& entry) { return !reported || reported->contains(entry.first); });
}

}  // namespace

Decision<MemberAssignment> reconcile(const MemberAssignment& member, const MemberTarget& target,
                                     const ReportedPartitions& reported) {
  using enum MemberAssignment::State;
  if (may_own_any(reported, member.revoking)) return member;
  const bool has_arrived = member.state == stable && member.epoch == target.epoch &&
                           ids_in(member.assigned) == target.partitions;
  if (has_arrived) return member;

  // First it must give up what is too much. It gets nothing new until it has.
  MemberAssignment next{member.epoch, member.epoch, unrevoked};
  for (const auto& entry : member.assigned) {
    (target.partitions.contains(entry.first) ? next.assigned : next.revoking).insert(entry);
  }
  if (may_own_any(reported, next.revoking)) return next;

  next.revoking.clear();
  next.epoch = target.epoch;
  next.state = target.held_by_others.empty() ? stable : unreleased;
  for (const PartitionId& partition : target.partitions) {
    if (!target.held_by_others.contains(partition)) next.assigned.emplace(partition, next.epoch);
  }
  return next;
}

Decision<ErrorCode> check_heartbeat_epoch(const MemberAssignment& member, GroupEpoch claimed,
                                          const ReportedPartitions& reported) {
  if (claimed == member.epoch || claimed == joining_epoch) return ErrorCode::none;
  // The answer that raised its epoch may have been lost. That is harmless if it owns nothing more.
  const bool missed_an_answer = claimed < member.epoch && claimed == member.previous_epoch &&
                                reported &&
                                std::ranges::includes(ids_in(member.assigned), *reported);
  if (missed_an_answer) return ErrorCode::none;
  return ErrorCode::fenced_member_epoch;
}

Decision<ErrorCode> check_commit_epoch(const MemberAssignment& member, GroupEpoch claimed,
                                       const PartitionIds& partitions) {
  // As in a classic group, a member that is up to date is trusted with any partition.
  if (claimed == member.epoch) return ErrorCode::none;
  if (claimed > member.epoch) return ErrorCode::stale_member_epoch;
  for (const PartitionId& partition : partitions) {
    const auto& owned = member.assigned.contains(partition) ? member.assigned : member.revoking;
    // Since that epoch, another member has had the partition, and may have committed further.
    if (!owned.contains(partition) || claimed < owned.at(partition)) {
      return ErrorCode::stale_member_epoch;
    }
  }
  return ErrorCode::none;
}

}  // namespace minikafka
