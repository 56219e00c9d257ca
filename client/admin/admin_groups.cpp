// The admin client's calls about consumer groups, which each group's coordinator answers.
#include "client/admin/admin_core.h"
#include "client/consumer/group_offsets.h"
#include "common/protocol/consumer_protocol.h"
#include "common/protocol/group_admin.h"

namespace minikafka {

CoordinatorLink& AdminCore::coordinator_of(const std::string& group) {
  return coordinators_
      .try_emplace(group, runtime_, config_, brokers_, CoordinatorKind::group, group)
      .first->second;
}

// A broker knows only the groups that it coordinates.
void AdminCore::list_groups(OnResult<std::vector<std::string>> on_result) {
  const auto attempt = [=, this](const Finish& finish) {
    const auto on_collected = [=](Result<std::vector<std::string>> groups) {
      if (finish(groups.error())) on_result(std::move(groups));
    };
    find_brokers({}, [=, this](const Result<MetadataResponse>& metadata) {
      if (!metadata) return on_collected(metadata.error());
      BrokerIds all;
      for (const MetadataResponse::Broker& broker : metadata->brokers) all.push_back(broker.id);
      collect_groups(all, {}, on_collected);
    });
  };
  start(attempt, on_result);
}

void AdminCore::collect_groups(BrokerIds unasked, std::vector<std::string> so_far,
                               OnResult<std::vector<std::string>> on_result) {
  if (unasked.empty()) {
    std::ranges::sort(so_far);
    so_far.erase(std::unique(so_far.begin(), so_far.end()), so_far.end());
    return on_result(std::move(so_far));
  }
  Channel& next = *brokers_.channel(unasked.back());
  unasked.pop_back();
  next.call(ListGroupsRequest{}, config_.request_timeout,
            [=, this](const Result<ListGroupsResponse>& answer) mutable {
              const ErrorCode error = answer ? answer->error : answer.error();
              if (error != ErrorCode::none) return on_result(error);
              for (const auto& group : answer->groups) so_far.push_back(group.group_id);
              collect_groups(unasked, so_far, on_result);
            });
}

void AdminCore::describe_group(const std::string& group, OnResult<Admin::Group> on_result) {
  const auto on_answer = [=](ErrorCode error, const DescribeGroupsResponse& answer) {
    if (error != ErrorCode::none) return on_result(error);
    if (answer.groups.empty() || answer.groups[0].state == "Dead") {
      return on_result(ErrorCode::group_id_not_found);
    }
    Admin::Group described{answer.groups[0].state};
    for (const auto& member : answer.groups[0].members) {
      described.members.push_back(
          {member.member_id, member.client_id,
           decode_assignment(member.assignment).value_or(std::vector<TopicPartition>())});
    }
    on_result(std::move(described));
  };
  coordinator_of(group).insist(DescribeGroupsRequest{{group}}, api_timeout_, on_answer);
}

void AdminCore::committed_offsets(const std::string& group, OnResult<Positions> on_result) {
  coordinator_of(group).insist(
      OffsetFetchRequest{group}, api_timeout_, [=](ErrorCode error, const auto& answer) {
        error == ErrorCode::none ? on_result(positions_in(answer)) : on_result(error);
      });
}

void AdminCore::delete_group(const std::string& group, OnDone on_done) {
  coordinator_of(group).insist(DeleteGroupsRequest{{group}}, api_timeout_,
                               [=](ErrorCode error, const auto&) { on_done({error}); });
}

}  // namespace minikafka
