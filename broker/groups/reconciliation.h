// reconciliation.h: how does a partition pass from one member to another, while the rest read on?
//
// Under KIP-848 the coordinator gives each member a target: the partitions that it should have in
// the end. It cannot simply hand those out, since their old owners may still be reading them. So
// with each heartbeat it takes that one member a step nearer to its target:
//
//                  owns too much                says that it has given that up
//        stable -----------------> unrevoked ---------------------------------.
//          ^                    (keeps its epoch)                             |
//          |                                                                  v
//          '------------------------ unreleased <--------- takes the target's epoch, and
//            the rest is free too                          all of its target that is free
//
// The epoch is how the coordinator knows a member that has missed a step. A commit from an older
// epoch is still good for a partition that the member has had ever since (KIP-1251).
//
// Invariant: no partition is assigned to one member while another owns it or is still revoking it.
// In Kafka:  CurrentAssignmentBuilder, ConsumerGroup.validateOffsetCommit.
#pragma once

#include "common/events/event.h"
#include "common/records/consumer_group_records.h"

namespace minikafka {

struct MemberTarget {
  GroupEpoch epoch;
  PartitionIds partitions;
  PartitionIds held_by_others;  // Those of them that another member owns or is revoking.
};

// What a heartbeat says that the member owns. Nothing if it does not say.
using ReportedPartitions = std::optional<PartitionIds>;

[[nodiscard]] Decision<MemberAssignment> reconcile(const MemberAssignment& member,
                                                   const MemberTarget& target,
                                                   const ReportedPartitions& reported);

[[nodiscard]] Decision<ErrorCode> check_heartbeat_epoch(const MemberAssignment& member,
                                                        GroupEpoch claimed,
                                                        const ReportedPartitions& reported);

[[nodiscard]] Decision<ErrorCode> check_commit_epoch(const MemberAssignment& member,
                                                     GroupEpoch claimed,
                                                     const PartitionIds& partitions);

}  // namespace minikafka
