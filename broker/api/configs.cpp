// Reports the settings of a topic or of this broker, and where each value comes from.
#include "broker/api/handlers.h"
#include "broker/topic_name.h"

namespace minikafka {
namespace {

using Config = DescribeConfigsResponse::Config;

// With no topic, the broker's own.
std::vector<Config> configs_of(const TopicState* topic, const Settings& node) {
  const Scope scope = topic == nullptr ? Scope::broker : Scope::topic;
  std::vector<Config> configs;
  for (const Setting& setting : all_settings()) {
    const std::string name(setting.name_in(scope));
    const std::string_view node_name = setting.name_in(Scope::broker);
    if (name.empty()) continue;
    Config config{name, std::string(setting.default_value), scope == Scope::broker};
    if (topic != nullptr && topic->configs.contains(name)) {
      config.value = topic->configs.at(name);
      config.source = ConfigSource::topic;
    } else if (node.is_given(node_name)) {
      config.value = node.text(node_name);
      config.source = ConfigSource::broker_file;
    }
    configs.push_back(std::move(config));
  }
  return configs;
}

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
  result.configs = configs_of(topic, broker.metadata.with_cluster_defaults(broker.config.settings));
  if (wanted.keys && !wanted.keys->empty()) {
    std::erase_if(result.configs,
                  [&](const Config& config) { return !contains(*wanted.keys, config.name); });
  }
  return result;
}

}  // namespace

void serve(Broker& broker, const DescribeConfigsRequest& request,
           const Reply<DescribeConfigsRequest>& reply) {
  constexpr std::size_t most_resources = 10'000;  // Each answer is far larger than its question.
  if (request.resources.size() > most_resources) return reply.hang_up();
  DescribeConfigsResponse response;
  for (const auto& wanted : request.resources) {
    response.resources.push_back(describe(broker.context(), wanted));
  }
  reply(response);
}

}  // namespace minikafka
