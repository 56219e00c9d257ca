// Finding a coordinator, and the requests about a group's members.
#include "broker/api/handlers.h"
#include "common/base/format.h"
#include "common/base/text.h"
#include "common/protocol/inspection.h"

namespace minikafka {
namespace {

constexpr std::size_t max_protocols = 100;  // Each is compared with each of every other member.

void serve_find_coordinator(BrokerParts& broker, const FindCoordinatorRequest& request,
                            const Reply<FindCoordinatorRequest>& reply) {
  const bool of_group = request.kind == CoordinatorKind::group;
  const std::string_view topic = of_group ? offsets_topic : transactions_topic;
  FindCoordinatorResponse response;
  for (const std::string& key :
       reply.version() < 4 ? std::set{request.key} : distinct(request.keys)) {
    const bool is_first = response.coordinators.empty();
    auto& answer = response.coordinators.emplace_back();
    answer = {key, ErrorCode::coordinator_not_available};
    if (!of_group && request.kind != CoordinatorKind::transaction) {
      answer.error = ErrorCode::invalid_request;
    } else if (is_first || broker.metadata.topic(topic) != nullptr) {  // One has it created.
      const BrokerRegistration* found = find_coordinator(broker, topic, key);
      if (found != nullptr) answer = {key, ErrorCode::none, found->id, found->host, found->port};
    }
  }
  if (reply.version() >= 4) return reply(response);
  const FindCoordinatorResponse::Coordinator& only = response.coordinators[0];
  reply({only.error, only.node_id, only.host, only.port});
}

// For a request from one who claims to be a member already.
Result<GroupCoordinator*> members_coordinator(BrokerParts& broker, const std::string& group_id) {
  if (group_id.empty()) return ErrorCode::invalid_group_id;
  const Result<GroupCoordinator*> coordinator = broker.coordinators.groups.find(group_id);
  if (coordinator && (*coordinator)->find(group_id) == nullptr) return ErrorCode::unknown_member_id;
  return coordinator;
}

void serve_join_group(BrokerParts& broker, const JoinGroupRequest& request,
                      const Reply<JoinGroupRequest>& reply) {
  const auto refuse = [&](ErrorCode error) { reply({error, request.member_id}); };
  const Settings& settings = broker.config.settings;
  if (request.group_id.empty()) return refuse(ErrorCode::invalid_group_id);
  if (request.session_timeout_ms < settings.integer("group.min.session.timeout.ms") ||
      request.session_timeout_ms > settings.integer("group.max.session.timeout.ms")) {
    return refuse(ErrorCode::invalid_session_timeout);
  }
  if (request.protocols.size() > max_protocols) return refuse(ErrorCode::invalid_request);
  const Result<GroupCoordinator*> coordinator =
      request.member_id.empty() ? broker.coordinators.groups.find(request.group_id)
                                : members_coordinator(broker, request.group_id);
  if (!coordinator) return refuse(coordinator.error());

  const std::string name = request.group_instance_id.value_or(reply.client_id());
  const Group::JoinContext context{
      reply.client_id(), fmt::format("{}-{:016x}", name.substr(0, 30'000), broker.random.next()),
      reply.version() >= 4, reply.version() >= 9};
  (*coordinator)->join(request, context, reply);
}

void serve_sync_group(BrokerParts& broker, const SyncGroupRequest& request,
                      const Reply<SyncGroupRequest>& reply) {
  if (reply.version() >= 5 && !(request.protocol_type && request.protocol_name)) {
    return reply({ErrorCode::inconsistent_group_protocol});
  }
  const Result<GroupCoordinator*> coordinator = members_coordinator(broker, request.group_id);
  // The rebalance that this request belongs to was lost with the last coordinator.
  if (coordinator.error() == ErrorCode::coordinator_load_in_progress) {
    return reply({ErrorCode::rebalance_in_progress});
  }
  if (!coordinator) return reply({coordinator.error()});
  (*coordinator)->with_group(request.group_id, [&](Group& group, Time now) {
    group.sync(request, reply, now);
  });
}

void serve_heartbeat(BrokerParts& broker, const HeartbeatRequest& request,
                     const Reply<HeartbeatRequest>& reply) {
  const Result<GroupCoordinator*> coordinator = members_coordinator(broker, request.group_id);
  // Sessions start afresh once it has loaded, so the member is told that all is well.
  if (coordinator.error() == ErrorCode::coordinator_load_in_progress) return reply({});
  if (!coordinator) return reply({coordinator.error()});
  (*coordinator)->with_group(request.group_id, [&](Group& group, Time now) {
    reply(
        {group.heartbeat({request.member_id, request.group_instance_id}, request.generation, now)});
  });
}

void serve_leave_group(BrokerParts& broker, const LeaveGroupRequest& request,
                       const Reply<LeaveGroupRequest>& reply) {
  const Result<GroupCoordinator*> coordinator = members_coordinator(broker, request.group_id);
  if (!coordinator && coordinator.error() != ErrorCode::unknown_member_id) {
    return reply({coordinator.error()});
  }
  const auto leave = [&](const MemberIdentity& who) {
    return coordinator ? (*coordinator)->leave(request.group_id, who) : coordinator.error();
  };
  if (reply.version() < 3) return reply({leave({request.member_id})});
  LeaveGroupResponse response;
  for (const auto& [member_id, instance_id] : request.members) {
    response.members.push_back({member_id, instance_id, leave({member_id, instance_id})});
  }
  reply(response);
}

void serve_list_groups(BrokerParts& broker, const ListGroupsRequest& request,
                       const Reply<ListGroupsRequest>& reply) {
  std::set<std::string> states;
  for (const std::string& state : request.states) states.insert(lower_case(trim(state)));
  std::set<std::string> types;
  for (const std::string& type : request.types) types.insert(lower_case(type));
  ListGroupsResponse response;
  for (const GroupCoordinator* coordinator : broker.coordinators.groups.all()) {
    if (!coordinator->loaded()) return reply({ErrorCode::coordinator_load_in_progress});
    for (const auto& [id, entry] : coordinator->entries()) {
      const std::string state = state_name(entry.state());
      const std::string type = entry.consumers ? "consumer" : "classic";
      if (!states.empty() && !states.contains(lower_case(state))) continue;
      if (!types.empty() && !types.contains(type)) continue;
      response.groups.push_back(
          {id, entry.consumers ? type : entry.group.protocol_type(), state, type});
    }
  }
  reply(response);
}

DescribeGroupsResponse::Group describe_group(BrokerParts& broker, const std::string& id) {
  const Result<GroupCoordinator*> coordinator = broker.coordinators.groups.find(id);
  if (!coordinator) return {coordinator.error(), id};
  const GroupCoordinator::Entry* entry = (*coordinator)->find(id);
  if (entry == nullptr || entry->consumers) {
    return {.group_id = id,
            .state = state_name(GroupState::dead),
            .message = fmt::format("Group {} {}.", id.substr(0, 30'000),
                                   entry == nullptr ? "not found" : "is not a classic group")};
  }

  const Group& group = entry->group;
  const bool stable = group.state() == GroupState::stable;
  DescribeGroupsResponse::Group described{ErrorCode::none, id, state_name(group.state()),
                                          group.protocol_type(),
                                          stable ? group.protocol_name() : ""};
  for (const ClassicMember& member : group.members()) {
    // A Connection does not say where it comes from. Kafka's tools print "-" for what is unknown.
    described.members.push_back({member.id, member.client_id, "-",
                                 stable ? *member.metadata(group.protocol_name()) : Blob{},
                                 member.assignment, member.instance_id});
  }
  return described;
}

void serve_describe_groups(BrokerParts& broker, const DescribeGroupsRequest& request,
                           const Reply<DescribeGroupsRequest>& reply) {
  DescribeGroupsResponse response;
  for (const std::string& id : distinct(request.groups)) {
    auto& group = response.groups.emplace_back(describe_group(broker, id));
    if (reply.version() >= 6 && group.state == state_name(GroupState::dead)) {
      group.error = ErrorCode::group_id_not_found;
    }
    if (request.include_authorized_operations && group.error == ErrorCode::none) {
      group.authorized_operations = all_group_operations;
    }
  }
  reply(response);
}

void serve_delete_groups(BrokerParts& broker, const DeleteGroupsRequest& request,
                         const Reply<DeleteGroupsRequest>& reply) {
  const std::set<std::string> ids = distinct(request.groups);
  if (ids.empty()) return reply({});
  const auto response = std::make_shared<DeleteGroupsResponse>();
  for (const std::string& id : ids) {
    const auto on_outcome = [id, response, reply, count = ids.size()](ErrorCode error) {
      response->groups.push_back({id, error});
      if (response->groups.size() == count) reply(*response);
    };
    const Result<GroupCoordinator*> coordinator = broker.coordinators.groups.find(id);
    coordinator ? (*coordinator)->remove(id, on_outcome) : on_outcome(coordinator.error());
  }
}

}  // namespace

void route_group_requests(Server& server, BrokerParts& broker) {
  route(server, broker, serve_find_coordinator);
  route(server, broker, serve_join_group);
  route(server, broker, serve_sync_group);
  route(server, broker, serve_heartbeat);
  route(server, broker, serve_leave_group);
  route(server, broker, serve_list_groups);
  route(server, broker, serve_describe_groups);
  route(server, broker, serve_delete_groups);
}

}  // namespace minikafka
