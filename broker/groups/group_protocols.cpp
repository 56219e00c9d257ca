// group_protocols.cpp: which of the two protocols does a group have?
//
// The first member decides. Once the group is empty, the next may bring the other protocol, and
// finds the group's offsets as they were. Kafka can also change a group that has members. We do
// what it does with group.consumer.migration.policy=disabled, and refuse the newcomer.
//
// Invariant: all members of a group have the same protocol.
// In Kafka:  GroupMetadataManager.getOrMaybeCreateConsumerGroup and classicGroupJoin.
#include "broker/groups/consumer_group_events.h"
#include "broker/groups/group_coordinator.h"

namespace minikafka {

void GroupCoordinator::join(const JoinGroupRequest& request, const Group::JoinContext& context,
                            const OnJoined& reply) {
  const std::string& id = request.group_id;
  Entry& entry = entry_for(id);
  if (entry.consumers && entry.state() != GroupState::empty) {
    constexpr ErrorCode refusal = ErrorCode::inconsistent_group_protocol;
    broker_.events.emit(GroupProtocolRefused{id, context.client_id, "consumer", refusal});
    return reply({refusal, request.member_id});
  }
  const ErrorCode error = forget_consumer_group(id, entry);
  if (error != ErrorCode::none) return reply({error, request.member_id});
  with_group(id, [&](Group& group, Time now) { group.join(request, context, reply, now); });
}

void GroupCoordinator::heartbeat(
    const ConsumerGroupHeartbeatRequest& request, const std::string& client_id,
    const std::function<void(const ConsumerGroupHeartbeatResponse&)>& reply) {
  const std::string& id = request.group_id;
  if (request.member_epoch != joining_epoch && (find(id) == nullptr || !find(id)->consumers)) {
    return reply({ErrorCode::group_id_not_found, "The group has no members of this protocol."});
  }
  Entry& entry = entry_for(id);
  if (!entry.consumers && entry.state() != GroupState::empty) {
    constexpr ErrorCode refusal = ErrorCode::group_id_not_found;
    broker_.events.emit(GroupProtocolRefused{id, client_id, "classic", refusal});
    return reply({refusal,
                  "The group's members have group.protocol=classic, and minikafka cannot change "
                  "the protocol of a running group. Stop them first, or use another group.id."});
  }
  if (!entry.consumers) {
    const ErrorCode error = make_way_for_consumer_group(id, entry);
    if (error != ErrorCode::none) return reply({error});
    add_consumer_group(id, std::nullopt);
  }
  const ConsumerGroupHeartbeatResponse response = entry.consumers->heartbeat(request, client_id);
  if (!entry.consumers->exists()) entry.consumers.reset();
  await_writes([response, reply](ErrorCode error) {
    reply(error == ErrorCode::none ? response : ConsumerGroupHeartbeatResponse{error});
  });
}

ErrorCode GroupCoordinator::leave(const std::string& id, const MemberIdentity& who) {
  if (Entry& entry = entry_for(id); entry.consumers) return entry.consumers->evict(who);
  ErrorCode error = ErrorCode::none;
  with_group(id, [&](Group& group, Time now) { error = group.leave(who, now); });
  return error;
}

void GroupCoordinator::add_consumer_group(const std::string& id,
                                          std::optional<StoredConsumerGroup> stored) {
  Entry& entry = entry_for(id);
  const auto append = [this, &entry](const std::vector<ConsumerGroupRecord>& records) {
    const ErrorCode error = write(entry, {records.begin(), records.end()});
    return is_too_large(error) ? ErrorCode::unknown_server_error : error;
  };
  entry.consumers.emplace(id, broker_, append, std::move(stored));
}

// The classic group is stored as blank. To delete its record would delete the offsets too.
ErrorCode GroupCoordinator::make_way_for_consumer_group(const std::string& id, Entry& entry) {
  if (entry.changed < 0) return ErrorCode::none;
  const ErrorCode error = write(entry, {GroupRecord{id, StoredGroup()}});
  if (error != ErrorCode::none) return error;
  entry.group.restore(StoredGroup(), broker_.clock.now());
  entry.changed = -1;
  return ErrorCode::none;
}

ErrorCode GroupCoordinator::forget_consumer_group(const std::string& id, Entry& entry) {
  if (!entry.consumers) return ErrorCode::none;
  const auto records = records_between(id, &entry.consumers->stored(), nullptr);
  const ErrorCode error = write(entry, {records.begin(), records.end()});
  if (error == ErrorCode::none) entry.consumers.reset();
  return error;
}

}  // namespace minikafka
