// The two requests about a group under KIP-848.
#include "broker/api/handlers.h"
#include "broker/groups/consumer_group_events.h"
#include "broker/groups/target_assignment.h"
#include "common/base/format.h"
#include "common/base/text.h"

namespace minikafka {
namespace {

// What is wrong with a heartbeat, whatever the group's state. Empty if nothing is.
std::string_view mistake_in(const ConsumerGroupHeartbeatRequest& request, Version version) {
  const bool joins = request.member_epoch == joining_epoch;
  if (trim(request.member_id).empty() && (version >= 1 || !joins)) return "The member id is empty.";
  if (trim(request.group_id).empty()) return "The group id is empty.";
  if (request.instance_id && trim(*request.instance_id).empty()) return "The instance id is empty.";
  if (request.member_epoch < away_epoch) return "No member has an epoch below -2.";
  if (request.member_epoch == away_epoch && !request.instance_id) {
    return "Only a member with an instance id can leave with epoch -2.";
  }
  if (!request.regex.value_or("").empty()) {
    return "minikafka takes no regular expression under group.protocol=consumer. Name the topics, "
           "or use group.protocol=classic.";
  }
  if (!joins) return "";
  if (request.rebalance_timeout_ms == -1) return "A member that joins needs a rebalance timeout.";
  if (!request.owned || !request.owned->empty()) {
    return "A member that joins must say that it owns no partition.";
  }
  return request.topics || request.regex ? "" : "A member that joins must name its topics.";
}

void serve_consumer_group_heartbeat(BrokerParts& broker, ConsumerGroupHeartbeatRequest request,
                                    const Reply<ConsumerGroupHeartbeatRequest>& reply) {
  if (const std::string mistake(mistake_in(request, reply.version())); !mistake.empty()) {
    broker.events.emit(HeartbeatInvalid{reply.client_id(), mistake});
    return reply({ErrorCode::invalid_request, mistake});
  }
  if (request.assignor && !contains(server_assignors, *request.assignor)) {
    return reply({ErrorCode::unsupported_assignor, "The assignors are uniform and range."});
  }
  const Result<GroupCoordinator*> coordinator = broker.coordinators.groups.find(request.group_id);
  if (!coordinator) return reply({coordinator.error()});
  if (request.member_id.empty()) request.member_id = fmt::format("{:016x}", broker.random.next());
  (*coordinator)->heartbeat(request, reply.client_id(), reply);
}

ConsumerGroupDescribeResponse::Assignment described_assignment(const PartitionIds& ids,
                                                               const ClusterMetadata& metadata) {
  ConsumerGroupDescribeResponse::Assignment assignment;
  for (const auto& [name, indexes] : by_topic(partitions_named(ids, metadata))) {
    assignment.topics.push_back({metadata.topic(name)->id, name, indexes});
  }
  return assignment;
}

ConsumerGroupDescribeResponse::Group describe_consumer_group(BrokerParts& broker,
                                                             const std::string& id) {
  if (id.empty()) return {.error = ErrorCode::invalid_group_id};
  const Result<GroupCoordinator*> coordinator = broker.coordinators.groups.find(id);
  if (!coordinator) return {.error = coordinator.error(), .group_id = id};
  const GroupCoordinator::Entry* entry = (*coordinator)->find(id);
  if (entry == nullptr || !entry->consumers) {
    const std::string_view why = entry == nullptr ? "not found" : "is not a consumer group";
    return {ErrorCode::group_id_not_found, fmt::format("Group {} {}.", id.substr(0, 30'000), why),
            id};
  }

  const StoredConsumerGroup& group = entry->consumers->stored();
  ConsumerGroupDescribeResponse::Group described{.group_id = id,
                                                 .state = state_name(entry->state()),
                                                 .epoch = group.epoch,
                                                 .target_epoch = group.target_epoch,
                                                 .assignor = chosen_assignor(group)};
  for (const auto& [member_id, member] : group.members) {
    PartitionIds owned = ids_in(member.current.assigned);
    owned.merge(ids_in(member.current.revoking));
    described.members.push_back({member_id, member.instance_id, member.current.epoch,
                                 member.client_id, "-", member.topics,
                                 described_assignment(owned, broker.metadata),
                                 described_assignment(member.target, broker.metadata)});
  }
  return described;
}

void serve_consumer_group_describe(BrokerParts& broker, const ConsumerGroupDescribeRequest& request,
                                   const Reply<ConsumerGroupDescribeRequest>& reply) {
  ConsumerGroupDescribeResponse response;
  for (const std::string& id : distinct(request.groups)) {
    auto& group = response.groups.emplace_back(describe_consumer_group(broker, id));
    if (request.include_authorized_operations && group.error == ErrorCode::none) {
      group.authorized_operations = all_group_operations;
    }
  }
  reply(response);
}

}  // namespace

void route_consumer_group_requests(Server& server, BrokerParts& broker) {
  route(server, broker, serve_consumer_group_heartbeat);
  route(server, broker, serve_consumer_group_describe);
}

}  // namespace minikafka
