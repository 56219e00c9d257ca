// admin_core.cpp: each call is a request, and a function that finds the result in the response.
//
// Who gets the request depends on what it is about. A change() goes to one broker, which passes it
// to the controller. A query() goes to any broker, or to several. An offset is asked of the
// partition's leader, and a group of its coordinator.
//
// In Kafka: KafkaAdminClient.
#include "client/admin/admin_core.h"

#include "common/base/format.h"
#include "common/protocol/group_offsets.h"
#include "common/protocol/groups.h"
#include "common/protocol/inspection.h"

namespace minikafka {
namespace {

template <class Results>
AdminResult first_of(const Results& results) {
  if (results.empty()) return {ErrorCode::unknown_server_error};
  return {results[0].error, results[0].message.value_or("")};
}

// A producer waits for these errors to pass. To an admin client they are the answer.
bool worth_retrying(ErrorCode error) {
  return is_retriable(error) && error != ErrorCode::unknown_topic_or_partition &&
         error != ErrorCode::preferred_leader_not_available &&
         error != ErrorCode::eligible_leaders_not_available;
}

std::vector<TopicPartition> partitions_in(const ConsumerGroupDescribeResponse::Assignment& share) {
  std::vector<TopicPartition> partitions;
  for (const auto& topic : share.topics) {
    for (const std::int32_t index : topic.partitions) partitions.push_back({topic.name, index});
  }
  return partitions;
}

// A call that runs out of time because the group has no coordinator says so.
template <class Request>
void ask_coordinator(CoordinatorLink& link, Request request, Duration time_limit,
                     CoordinatorLink::OnAnswer<Request> on_answer) {
  link.call_with_retries(
      std::move(request), time_limit,
      [&link, on_answer = std::move(on_answer)](ErrorCode error, const auto& answer) {
        const bool nobody = error == ErrorCode::request_timed_out && link.found_none();
        on_answer(nobody ? ErrorCode::coordinator_not_available : error, answer);
      });
}

}  // namespace

AdminCore::AdminCore(Runtime runtime, const Settings& settings)
    : runtime_(runtime),
      config_(settings),
      api_timeout_(settings.millis("default.api.timeout.ms")),
      brokers_(runtime, config_, [](const Channel&) {}),
      retries_(runtime.clock,
               [this](ErrorCode error, std::int64_t tries) -> std::optional<Duration> {
                 if (!worth_retrying(error)) return std::nullopt;
                 brokers_.prefer_another_broker();
                 return config_.retry_backoff.after(tries, runtime_.random);
               }) {}

void AdminCore::start(Retries::Attempt attempt, std::function<void(ErrorCode)> on_timeout) {
  retries_.start(std::move(attempt), api_timeout_, [on_timeout = std::move(on_timeout)] {
    on_timeout(ErrorCode::request_timed_out);
  });
}

void AdminCore::find_brokers(std::vector<TopicName> topics, OnResult<MetadataResponse> on_result) {
  brokers_.ask_any(MetadataRequest{std::move(topics), false},
                   [this, on_result = std::move(on_result)](Result<MetadataResponse> metadata) {
                     if (metadata) brokers_.learn(metadata->brokers);
                     on_result(std::move(metadata));
                   });
}

// A change must not reach two brokers at once, so a harmless question first finds one that answers.
template <class Request, class ResultOf>
void AdminCore::change(Request request, ResultOf result_of, OnDone on_done) {
  const auto attempt = [=, this](const Finish& finish) {
    const auto on_response = [=](const Result<typename Request::Response>& response) {
      const AdminResult result = response ? result_of(*response) : AdminResult{response.error()};
      if (finish(result.error)) on_done(result);
    };
    find_brokers({}, [=, this](const Result<MetadataResponse>& metadata) {
      if (!metadata) return on_response(metadata.error());
      brokers_.any().call(request, config_.request_timeout, on_response);
    });
  };
  start(attempt, [on_done](ErrorCode error) { on_done({error}); });
}

template <class Value, class Request, class ValueOf>
void AdminCore::query(Request request, ValueOf value_of, OnResult<Value> on_result) {
  const auto attempt = [=, this](const Finish& finish) {
    brokers_.ask_any(request, [=](const Result<typename Request::Response>& response) {
      Result<Value> value = response ? Result<Value>(value_of(*response)) : response.error();
      if (finish(value.error())) on_result(std::move(value));
    });
  };
  start(attempt, on_result);
}

void AdminCore::create_topic(const CreateTopicsRequest::Topic& topic, OnDone on_done) {
  change(
      CreateTopicsRequest{{topic}}, [](const auto& response) { return first_of(response.topics); },
      std::move(on_done));
}

void AdminCore::delete_topic(const std::string& topic, OnDone on_done) {
  const auto result_of = [](const DeleteTopicsResponse& response) {
    return AdminResult{response.topics.empty() ? ErrorCode::unknown_server_error
                                               : response.topics[0].error};
  };
  change(DeleteTopicsRequest{{topic}}, result_of, std::move(on_done));
}

void AdminCore::add_partitions(const CreatePartitionsRequest::Topic& topic, OnDone on_done) {
  change(
      CreatePartitionsRequest{{topic}},
      [](const auto& response) { return first_of(response.topics); }, std::move(on_done));
}

void AdminCore::describe_cluster(OnResult<MetadataResponse> on_result) {
  query(
      MetadataRequest{std::nullopt, false}, [](const auto& response) { return response; },
      std::move(on_result));
}

void AdminCore::list_topics(OnResult<std::vector<std::string>> on_result) {
  const auto names_of = [](const MetadataResponse& response) {
    std::vector<std::string> names;
    for (const MetadataResponse::Topic& topic : response.topics) names.push_back(topic.name);
    std::ranges::sort(names);
    return names;
  };
  query(MetadataRequest{std::nullopt, false}, names_of, std::move(on_result));
}

void AdminCore::describe_topic(const std::string& topic,
                               OnResult<DescribeTopicPartitionsResponse::Topic> on_result) {
  describe_rest({.name = topic}, std::move(on_result));
}

// A long description comes in pages.
void AdminCore::describe_rest(DescribeTopicPartitionsResponse::Topic so_far,
                              OnResult<DescribeTopicPartitionsResponse::Topic> on_result) {
  using Page = DescribeTopicPartitionsResponse;
  DescribeTopicPartitionsRequest request{{{*so_far.name}}};
  const auto known = static_cast<std::int32_t>(so_far.partitions.size());
  if (known > 0) request.cursor = {*so_far.name, known};
  const auto checked = [](const Page& page) -> Result<Page> {
    if (page.topics.empty()) return ErrorCode::unknown_server_error;
    if (page.topics[0].error != ErrorCode::none) return page.topics[0].error;
    return page;
  };
  query<Page>(request, checked, [this, so_far = std::move(so_far), on_result](Result<Page> page) {
    if (!page) return on_result(page.error());
    Page::Topic& topic = page->topics[0];
    const bool more = page->next_cursor && !topic.partitions.empty();
    topic.name = so_far.name;
    topic.partitions.insert(topic.partitions.begin(), so_far.partitions.begin(),
                            so_far.partitions.end());
    more ? describe_rest(std::move(topic), on_result) : on_result(std::move(topic));
  });
}

void AdminCore::describe_configs(const std::string& topic,
                                 OnResult<std::vector<DescribeConfigsResponse::Config>> on_result) {
  using Configs = std::vector<DescribeConfigsResponse::Config>;
  const auto configs_of = [](const DescribeConfigsResponse& response) -> Result<Configs> {
    const ErrorCode error = first_of(response.resources).error;
    if (error != ErrorCode::none) return error;
    return response.resources[0].configs;
  };
  query(DescribeConfigsRequest{{{ResourceType::topic, topic}}}, configs_of, std::move(on_result));
}

void AdminCore::alter_configs(const std::string& topic, const ConfigChanges& changes,
                              OnDone on_done) {
  using enum IncrementalAlterConfigsRequest::Operation;
  IncrementalAlterConfigsRequest::Resource resource{ResourceType::topic, topic};
  for (const auto& [name, value] : changes) {
    resource.configs.push_back({name, value ? set : remove, value});
  }
  change(
      IncrementalAlterConfigsRequest{{resource}},
      [](const auto& response) { return first_of(response.resources); }, std::move(on_done));
}

void AdminCore::elect_leader(const TopicPartition& partition, ElectLeadersRequest::Type type,
                             OnDone on_done) {
  const auto result_of = [partition](const ElectLeadersResponse& response) -> AdminResult {
    if (response.error != ErrorCode::none) return {response.error};
    const auto entry = entry_for(Result(response), partition);
    if (entry.error == ErrorCode::election_not_needed) return {};
    return {entry.error, entry.message.value_or("")};
  };
  ElectLeadersRequest request{type};
  add_partition(request.topics.emplace(), partition.topic, partition.index);
  change(request, result_of, std::move(on_done));
}

void AdminCore::list_offset(const TopicPartition& partition, Timestamp time, Isolation isolation,
                            OnResult<Offset> on_result) {
  ListOffsetsRequest request{isolation};
  add_partition(request.topics, partition.topic, {partition.index, LeaderEpoch{}, time});
  const auto attempt = [=, this](const Finish& finish) {
    find_brokers({{partition.topic}}, [=, this](const Result<MetadataResponse>& metadata) {
      const auto described = entry_for(metadata, partition);
      Channel* leader = brokers_.channel(described.leader);
      leaderless_.erase(partition);
      if (leader == nullptr) {
        const bool missing = metadata && described.replicas.empty();
        if (metadata && !missing) leaderless_.insert(partition);
        const ErrorCode error =
            missing ? ErrorCode::unknown_topic_or_partition : ErrorCode::leader_not_available;
        if (finish(error)) on_result(error);
        return;
      }
      leader->call(request, config_.request_timeout, [=](const auto& response) {
        auto [index, error, timestamp, offset, epoch] = entry_for(response, partition);
        // The partition exists, so this broker has not yet heard that it leads it.
        if (error == ErrorCode::unknown_topic_or_partition) error = ErrorCode::leader_not_available;
        if (finish(error)) error == ErrorCode::none ? on_result(offset) : on_result(error);
      });
    });
  };
  start(attempt, [=, this](ErrorCode error) {
    leaderless_.erase(partition);
    on_result(error);
  });
}

Obstacles AdminCore::obstacles() const {
  Obstacles found = brokers_.obstacles();
  for (const auto& [group, link] : coordinators_) found.insert(link.obstacle());
  for (const TopicPartition& each : leaderless_) {
    found.insert(fmt::format("{} has no leader", each));
  }
  found.erase("");
  return found;
}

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

void AdminCore::find_coordinator(const std::string& group,
                                 OnResult<FindCoordinatorResponse> on_result) {
  const auto unless_failed = [](const FindCoordinatorResponse& found) {
    return found.error == ErrorCode::none ? Result<FindCoordinatorResponse>(found) : found.error;
  };
  query(FindCoordinatorRequest{group}, unless_failed, std::move(on_result));
}

// DescribeGroups knows only classic groups. Before version 6, it calls any other "Dead".
void AdminCore::describe_group(const std::string& group, OnResult<GroupDescription> on_result) {
  const auto on_answer = [=, this](ErrorCode error, const DescribeGroupsResponse& answer) {
    if (error != ErrorCode::none && error != ErrorCode::group_id_not_found) return on_result(error);
    if (answer.groups.empty() || answer.groups[0].state == "Dead") {
      return describe_consumer_group(group, on_result);
    }
    GroupDescription described{answer.groups[0].state, answer.groups[0].protocol_name};
    for (const auto& member : answer.groups[0].members) {
      described.members.push_back(
          {member.member_id, member.group_instance_id, member.client_host, member.client_id,
           decode_assignment(member.assignment).value_or(std::vector<TopicPartition>())});
    }
    on_result(std::move(described));
  };
  ask_coordinator(coordinator_of(group), DescribeGroupsRequest{{group}}, api_timeout_, on_answer);
}

void AdminCore::describe_consumer_group(const std::string& group,
                                        OnResult<GroupDescription> on_result) {
  const auto on_answer = [=](ErrorCode error, const ConsumerGroupDescribeResponse& answer) {
    if (error != ErrorCode::none && error != ErrorCode::unsupported_version) {
      return on_result(error);
    }
    if (answer.groups.empty()) return on_result(ErrorCode::group_id_not_found);
    const ConsumerGroupDescribeResponse::Group& found = answer.groups[0];
    GroupDescription described{found.state, found.assignor, found.target_epoch};
    for (const auto& member : found.members) {
      described.members.push_back({member.member_id, member.instance_id, member.client_host,
                                   member.client_id, partitions_in(member.assignment), member.epoch,
                                   partitions_in(member.target)});
    }
    on_result(std::move(described));
  };
  ask_coordinator(coordinator_of(group), ConsumerGroupDescribeRequest{{group}}, api_timeout_,
                  on_answer);
}

void AdminCore::committed_offsets(const std::string& group, OnResult<Positions> on_result) {
  const auto on_answer = [=](ErrorCode error, const OffsetFetchResponse& answer) {
    if (error != ErrorCode::none) return on_result(error);
    Positions positions;
    for (const auto& [topic, entries] : answer.topics) {
      for (const auto& entry : entries) {
        if (entry.offset.known()) positions[{topic, entry.index}] = entry.offset.value;
      }
    }
    on_result(std::move(positions));
  };
  ask_coordinator(coordinator_of(group), OffsetFetchRequest{group}, api_timeout_, on_answer);
}

void AdminCore::delete_group(const std::string& group, OnDone on_done) {
  ask_coordinator(coordinator_of(group), DeleteGroupsRequest{{group}}, api_timeout_,
                  [=](ErrorCode error, const auto&) { on_done({error}); });
}

}  // namespace minikafka
