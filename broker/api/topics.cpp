// The requests about topics. Clients learn who leads what from this broker's copy of the
// controller's log, however old that is. Changes go on to the controller.
//
// In Kafka: KafkaApis.handleTopicMetadataRequest, KRaftMetadataCache, ForwardingManager.
#include <set>

#include "broker/api/handlers.h"
#include "broker/base/described_configs.h"
#include "broker/base/topic_name.h"
#include "broker/coordinators/internal_topics.h"
#include "common/protocol/partition_lists.h"

namespace minikafka {
namespace {

// There are no ACLs, so a client may do everything. These have a bit for each of Kafka's
// operations.
constexpr std::int32_t all_topic_operations = 0b1101'1111'1000;
constexpr std::int32_t all_cluster_operations = 0b1'1111'1010'0000;
constexpr Version first_metadata_by_id = 12;

bool is_fenced(const ClusterMetadata& metadata, BrokerId id) {
  return metadata.broker(id) == nullptr || metadata.broker(id)->fenced;
}

MetadataResponse::Partition describe(const ClusterMetadata& metadata, const TopicState& topic,
                                     std::int32_t index) {
  const PartitionState& state = topic.partitions[index];
  MetadataResponse::Partition partition{ErrorCode::none,    index,          state.leader,
                                        state.leader_epoch, state.replicas, state.isr};
  for (const BrokerId replica : state.replicas) {
    if (is_fenced(metadata, replica)) partition.offline_replicas.push_back(replica);
  }
  return partition;
}

// In order and once each.
std::set<std::string> names_of(const ClusterMetadata& metadata, const std::vector<TopicName>& asked,
                               bool all) {
  std::set<std::string> names;
  for (const TopicName& topic : asked) names.insert(topic.name.value_or(""));
  if (all) {
    for (const auto& [name, topic] : metadata.topics) names.insert(name);
  }
  return names;
}

ErrorCode why_missing(const std::string& topic) {
  return topic_name_problem(topic).empty() ? ErrorCode::unknown_topic_or_partition
                                           : ErrorCode::invalid_topic_exception;
}

// If any topic is asked for by id, the names count for nothing. Unknown ids are answered here.
std::vector<TopicName> resolve_ids(const ClusterMetadata& metadata, std::vector<TopicName> asked,
                                   MetadataResponse& response) {
  std::set<Uuid> ids;
  for (const TopicName& topic : asked) ids.insert(topic.id);
  ids.erase(Uuid{});
  if (!ids.empty()) asked.clear();
  for (const Uuid& id : ids) {
    const auto named = metadata.topic_names.find(id);
    if (named == metadata.topic_names.end() || metadata.was_deleted(named->second, id)) {
      response.topics.push_back({.error = ErrorCode::unknown_topic_id, .id = id});
    } else {
      asked.push_back({named->second});
    }
  }
  return asked;
}

void serve_metadata(BrokerParts& broker, const MetadataRequest& request,
                    const Reply<MetadataRequest>& reply) {
  const std::vector<TopicName> asked = request.topics.value_or(std::vector<TopicName>());
  const auto by_id = [](const TopicName& topic) { return !topic.name || topic.id != Uuid{}; };
  if (reply.version() < first_metadata_by_id && std::ranges::any_of(asked, by_id)) {
    MetadataResponse refusal;
    for (const auto& [name, id] : asked) {
      refusal.topics.push_back(
          {.error = ErrorCode::invalid_request, .name = name.value_or(""), .id = id});
    }
    return reply(refusal);
  }

  const ClusterMetadata& metadata = broker.metadata;
  MetadataResponse response{.cluster_id = broker.cluster_id};
  if (request.with_cluster_operations) response.operations = all_cluster_operations;
  for (const auto& [id, registration] : metadata.brokers) {
    if (registration.fenced) continue;
    response.brokers.push_back({id, registration.host, registration.port});
    if (!response.controller_id.known() || id == broker.config.id) response.controller_id = id;
  }

  const bool all = !request.topics || (reply.version() == 0 && asked.empty());
  std::vector<std::string> missing;
  for (const std::string& name : names_of(metadata, resolve_ids(metadata, asked, response), all)) {
    const TopicState* topic = metadata.topic(name);
    MetadataResponse::Topic& described = response.topics.emplace_back();
    described = {topic == nullptr ? why_missing(name) : ErrorCode::none, name,
                 is_internal_topic(name)};
    if (request.with_topic_operations) described.operations = all_topic_operations;
    if (described.error == ErrorCode::unknown_topic_or_partition) missing.push_back(name);
    if (topic == nullptr) continue;
    described.id = topic->id;
    for (std::int32_t i = 0; i < std::ssize(topic->partitions); ++i) {
      auto& partition = described.partitions.emplace_back(describe(metadata, *topic, i));
      if (!partition.leader.known()) partition.error = ErrorCode::leader_not_available;
    }
  }

  // The client is told that the topic is unknown, and finds it when it asks again.
  if (!missing.empty() && request.allow_auto_topic_creation &&
      broker.config.settings.flag("auto.create.topics.enable")) {
    auto_create(broker, missing);
  }
  reply(response);
}

void serve_describe_topic_partitions(BrokerParts& broker,
                                     const DescribeTopicPartitionsRequest& request,
                                     const Reply<DescribeTopicPartitionsRequest>& reply) {
  const ClusterMetadata& metadata = broker.metadata;
  const TopicCursor from = request.cursor.value_or(TopicCursor{});
  std::int32_t room = std::max(request.partition_limit, 1);
  DescribeTopicPartitionsResponse response;
  for (const std::string& name : names_of(metadata, request.topics, request.topics.empty())) {
    if (name < from.topic || response.next_cursor) continue;
    const TopicState* topic = metadata.topic(name);
    if (topic == nullptr) {
      response.topics.push_back({why_missing(name), name});
      continue;
    }
    DescribeTopicPartitionsResponse::Topic described{ErrorCode::none, name, topic->id,
                                                     is_internal_topic(name)};
    for (std::int32_t i = name == from.topic ? std::max(from.index, 0) : 0;
         i < std::ssize(topic->partitions); ++i) {
      if (room-- == 0) {
        response.next_cursor = {name, i};
        break;
      }
      const PartitionState& state = topic->partitions[i];
      const BrokerId last = state.last_known_leader;
      described.partitions.push_back(
          {describe(metadata, *topic, i), state.elr, last.known() ? BrokerIds{last} : BrokerIds{}});
    }
    if (!described.partitions.empty()) response.topics.push_back(std::move(described));
  }
  reply(response);
}

// Reports the settings of a topic or of this broker, and where each value comes from.
DescribeConfigsResponse::Resource describe(const BrokerContext& broker,
                                           const DescribeConfigsRequest::Resource& wanted) {
  const auto refuse = [&](ErrorCode error, std::string message) {
    return DescribeConfigsResponse::Resource{{error, std::move(message), wanted.type, wanted.name}};
  };
  DescribeConfigsResponse::Resource result{{ErrorCode::none, {}, wanted.type, wanted.name}};
  const TopicState* topic = nullptr;
  if (wanted.type == ResourceType::topic) {
    const std::string problem = topic_name_problem(wanted.name);
    if (!problem.empty()) return refuse(ErrorCode::invalid_topic_exception, problem);
    topic = broker.metadata.topic(wanted.name);
    if (topic == nullptr) return refuse(ErrorCode::unknown_topic_or_partition, "no such topic");
  } else if (wanted.type == ResourceType::broker && wanted.name.empty()) {
    return result;  // Cluster-wide defaults, of which there are none.
  } else if (wanted.type != ResourceType::broker ||
             wanted.name != std::to_string(broker.config.id.value)) {
    return refuse(ErrorCode::invalid_request, "a broker describes only topics and itself");
  }
  result.configs = described_configs(topic == nullptr ? nullptr : &topic->configs,
                                     broker.metadata.with_cluster_defaults(broker.config.settings));
  if (wanted.keys && !wanted.keys->empty()) {
    std::erase_if(result.configs,
                  [&](const ConfigValue& config) { return !contains(*wanted.keys, config.name); });
  }
  return result;
}

void serve_describe_configs(BrokerParts& broker, const DescribeConfigsRequest& request,
                            const Reply<DescribeConfigsRequest>& reply) {
  constexpr std::size_t most_resources = 10'000;  // Each answer is far larger than its question.
  if (request.resources.size() > most_resources) return reply.hang_up();
  DescribeConfigsResponse response;
  for (const auto& wanted : request.resources) {
    for (auto& config : response.resources.emplace_back(describe(broker, wanted)).configs) {
      if (!request.with_synonyms) config.synonyms = {};
      if (!request.with_documentation) config.documentation.reset();
    }
  }
  reply(response);
}

// In Kafka: ReplicaManager.describeLogDirs.
void serve_describe_log_dirs(BrokerParts& broker, const DescribeLogDirsRequest& request,
                             const Reply<DescribeLogDirsRequest>& reply) {
  const std::set<TopicPartition> asked =
      distinct(flatten(request.topics.value_or(PartitionList())));
  DescribeLogDirsResponse::Folder folder{.path = broker.disk.locate("")};
  if (folder.path.ends_with('/')) folder.path.pop_back();
  for (const auto& [name, topic] : broker.metadata.topics) {
    for (std::int32_t index = 0; index < std::ssize(topic.partitions); ++index) {
      const Replica* replica = broker.replicas.find({name, index});
      if (replica == nullptr || (request.topics && !asked.contains({name, index}))) continue;
      add_partition(folder.topics, name, {index, replica->log().size()});
    }
  }
  reply({{folder}});
}

// Clients do not talk to the controller. If it stays silent, they see their connection close.
template <class Request>
void forward_to_controller(BrokerParts& broker, const Request& request,
                           const Reply<Request>& reply) {
  broker.controller.call(request, 60s, [reply](const auto& response) {
    response ? reply(*response) : reply.hang_up();
  });
}

}  // namespace

void route_topic_requests(Server& server, BrokerParts& broker) {
  route(server, broker, serve_metadata);
  route(server, broker, serve_describe_topic_partitions);
  route(server, broker, serve_describe_configs);
  route(server, broker, serve_describe_log_dirs);
  route(server, broker, forward_to_controller<CreateTopicsRequest>);
  route(server, broker, forward_to_controller<DeleteTopicsRequest>);
  route(server, broker, forward_to_controller<CreatePartitionsRequest>);
  route(server, broker, forward_to_controller<ElectLeadersRequest>);
  route(server, broker, forward_to_controller<AlterConfigsRequest>);
  route(server, broker, forward_to_controller<IncrementalAlterConfigsRequest>);
}

}  // namespace minikafka
