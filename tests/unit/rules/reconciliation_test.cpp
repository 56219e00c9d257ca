#include "broker/groups/reconciliation.h"

#include <doctest/doctest.h>

namespace minikafka {

TEST_CASE("a member gets nothing new until it has given up what is too much") {
  const PartitionId kept{.index = 0};
  const PartitionId old{.index = 1};
  const PartitionId free{.index = 2};
  const PartitionId held{.index = 3};
  const GroupEpoch before(2);
  const GroupEpoch after(5);
  const MemberTarget target{after, {kept, free, held}, {held}};
  const MemberAssignment start{.epoch = before, .assigned = {{kept, before}, {old, before}}};

  const MemberAssignment told = reconcile(start, target, std::nullopt).value;
  CHECK(told.epoch == before);
  CHECK(ids_in(told.assigned) == PartitionIds{kept});
  CHECK(ids_in(told.revoking) == PartitionIds{old});
  CHECK(reconcile(told, target, std::nullopt).value == told);
  CHECK(reconcile(told, target, PartitionIds{kept, old}).value == told);
  CHECK(check_commit_epoch(told, before, {old}).value == ErrorCode::none);

  const MemberAssignment moved = reconcile(told, target, PartitionIds{kept}).value;
  CHECK(moved ==
        MemberAssignment{
            after, before, MemberAssignment::State::unreleased, {{kept, before}, {free, after}}});
  CHECK(check_commit_epoch(moved, before, {kept}).value == ErrorCode::none);
  CHECK(check_commit_epoch(moved, before, {kept, old}).value == ErrorCode::stale_member_epoch);
  CHECK(check_commit_epoch(moved, before, {free}).value == ErrorCode::stale_member_epoch);
  CHECK(check_heartbeat_epoch(moved, before, PartitionIds{kept}).value == ErrorCode::none);
  CHECK(check_heartbeat_epoch(moved, before, PartitionIds{old}).value ==
        ErrorCode::fenced_member_epoch);

  const MemberAssignment done = reconcile(moved, {after, target.partitions}, std::nullopt).value;
  CHECK(done.state == MemberAssignment::State::stable);
  CHECK(ids_in(done.assigned) == target.partitions);
}

}  // namespace minikafka
