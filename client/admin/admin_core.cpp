#include "client/admin/admin_core.h"

#include "client/admin/admin_retries.h"

namespace minikafka {
namespace {

template <class Results>
AdminResult first_of(const Results& results) {
  if (results.empty()) return {ErrorCode::unknown_server_error};
  return {results[0].error, results[0].message.value_or("")};
}

}  // namespace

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
  using enum AlterConfigsRequest::Operation;
  AlterConfigsRequest::Resource resource{ResourceType::topic, topic};
  for (const auto& [name, value] : changes) {
    resource.configs.push_back({name, value ? set : remove, value});
  }
  change(
      AlterConfigsRequest{{resource}},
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
      if (leader == nullptr) {
        const bool missing = metadata && described.replicas.empty();
        const ErrorCode error =
            missing ? ErrorCode::unknown_topic_or_partition : ErrorCode::leader_not_available;
        if (finish(error)) on_result(error);
        return;
      }
      leader->call(request, config_.request_timeout, [=](const auto& response) {
        auto [index, error, timestamp, offset, epoch] = entry_for(response, partition);
        // The partition exists, so this broker has yet to hear that it leads it.
        if (error == ErrorCode::unknown_topic_or_partition) error = ErrorCode::leader_not_available;
        if (finish(error)) error == ErrorCode::none ? on_result(offset) : on_result(error);
      });
    });
  };
  start(attempt, on_result);
}

}  // namespace minikafka
