// Turns a change of a ConsumerGroup into events.
#include "broker/groups/consumer_group_events.h"

#include "broker/groups/consumer_group.h"
#include "broker/groups/target_assignment.h"

namespace minikafka {

void ConsumerGroup::tell_changes(const StoredConsumerGroup& before, const std::string& member_id,
                                 std::source_location reconciled) const {
  const Member& member = *find(member_id);
  const auto old = std::ranges::find_if(before.members, [&](const auto& entry) {
    return member.instance_id ? entry.second.instance_id == member.instance_id
                              : entry.first == member_id;
  });
  const bool is_new = old == before.members.end();
  const MemberAssignment had = is_new ? MemberAssignment() : old->second.current;
  if (is_new || had.epoch == away_epoch) {
    broker_.events.emit(MemberJoined{id_, member.client_id, !is_new});
  }
  if (group_.target_epoch != before.target_epoch) tell_targets();

  // Those of `some` that are not among `others`.
  const auto beyond = [this](const auto& some, const auto& others) {
    PartitionIds ids = ids_in(some);
    for (const auto& [id, epoch] : others) ids.erase(id);
    return partitions_named(ids, broker_.metadata);
  };
  const MemberAssignment& has = member.current;
  MemberAssignment::Partitions held = has.assigned;
  held.insert(has.revoking.begin(), has.revoking.end());
  const MemberReconciled step{id_,
                              member.client_id,
                              has.epoch,
                              beyond(had.revoking, held),
                              beyond(has.revoking, had.revoking),
                              beyond(has.assigned, had.assigned)};
  if (!step.released.empty() || !step.to_revoke.empty() || !step.given.empty()) {
    broker_.events.emit(step, reconciled);
  }
}

void ConsumerGroup::tell_targets() const {
  TargetsComputed computed{id_, group_.target_epoch, chosen_assignor(group_)};
  for (const auto& [id, member] : group_.members) {
    computed.shares.push_back(
        {member.client_id, partitions_named(member.target, broker_.metadata)});
  }
  broker_.events.emit(std::move(computed));
}

}  // namespace minikafka
