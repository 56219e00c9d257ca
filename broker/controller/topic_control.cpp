// topic_control.cpp: how a topic is made, changed or deleted.
//
//   (1) plan     Check one topic of the request against the cluster, and work out a MetadataChange.
//                Nothing has changed yet, so any check may throw a Refusal.
//   (2) commit   Write that change to the controller's log, unless the request only validates.
//   (3) Answer, when all topics have been through both steps.
//
// A change is one batch of the log, so a crash never leaves half a topic. It can leave the first
// topics of a request done and the client without an answer. Brokers hear of a change only by
// reading the log, so the answer to a creation can come before the new leader is ready.
#include "broker/controller/topic_control.h"

#include <set>

#include "broker/base/described_configs.h"
#include "broker/base/topic_name.h"
#include "broker/controller/controller_events.h"
#include "common/base/format.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "common/settings/left_out.h"

namespace minikafka {
namespace {

using enum ErrorCode;
using Operation = IncrementalAlterConfigsRequest::Operation;

// Ends the work on one topic of a request. The others go on.
struct Refusal : std::runtime_error {
  Refusal(ErrorCode code, const std::string& why) : std::runtime_error(why), error(code) {}
  ErrorCode error;
};

void require(bool condition, ErrorCode error, const std::string& why) {
  if (!condition) throw Refusal(error, why);
}

std::vector<ConfigEntry> checked_configs(const KeyValues& values) {
  try {
    const Settings settings(Scope::topic, values);
    std::vector<ConfigEntry> entries;
    for (const auto& [name, value] : settings.given()) entries.push_back({name, value});
    return entries;
  } catch (const InputError& wrong) {
    throw Refusal(invalid_config, wrong.what());
  }
}

void name_unused(const std::string& topic, const auto& configs, Events& events) {
  TopicSettingsUnused unused{topic};
  for (const auto& config : configs) {
    if (config.value && has_no_effect_on_topic(config.name, *config.value)) {
      unused.names.push_back(config.name);
    }
  }
  if (!unused.names.empty()) events.emit(std::move(unused));
}

NullableString value_in(const MetadataChange::Topic& topic, std::string_view key) {
  const auto found = std::ranges::find(topic.configs, key, &ConfigEntry::name);
  return found == topic.configs.end() ? std::nullopt : found->value;
}

// As in Kafka, a list that the topic does not set starts from the built-in default, and not from
// the brokers' default.
std::string changed_list(const KeyValues& configs,
                         const IncrementalAlterConfigsRequest::Config& change) {
  const Setting* setting = find_setting(Scope::topic, change.name);
  require(setting != nullptr && setting->values.kind == Setting::Values::Kind::list, invalid_config,
          "only a list, such as cleanup.policy, can be appended to or subtracted from");
  std::vector<std::string> items = split(Settings(Scope::topic, configs).text(change.name), ',');
  for (const std::string& item : split(*change.value, ',')) {
    if (change.operation == Operation::append) items.push_back(item);
    if (change.operation == Operation::subtract) std::erase(items, item);
  }
  return join(items, ",");
}

// Kafka's metrics write '.' as '_', so it forbids names that differ only in that.
bool names_collide(std::string_view a, std::string_view b) {
  const auto plain = [](char letter) { return letter == '.' ? '_' : letter; };
  return std::ranges::equal(a, b, {}, plain, plain);
}

}  // namespace

template <class Request>
typename Request::Response TopicControl::create(const Request& request) {
  std::map<std::string, int> mentions;
  for (const auto& topic : request.topics) ++mentions[topic.name];
  typename Request::Response response;
  for (const auto& topic : request.topics) {
    const int count = std::exchange(mentions[topic.name], 0);
    if (count == 0) continue;
    try {
      require(count == 1, invalid_request, "the request names this topic twice");
      const MetadataChange change = plan(topic);
      if constexpr (std::same_as<Request, CreateTopicsRequest>) {
        response.topics.push_back(describe_new(change));
      } else {
        response.topics.push_back({topic.name});
      }
      if (request.validate_only) continue;
      log_.commit(change);
      if constexpr (std::same_as<Request, CreateTopicsRequest>) {
        name_unused(topic.name, topic.configs, runtime_.events);
      }
      for (const auto& [name, state] : change.partitions) {
        runtime_.events.emit(PartitionCreated{name, state.replicas, state.isr});
      }
    } catch (const Refusal& refusal) {
      response.topics.push_back({TopicResult{topic.name, refusal.error, refusal.what()}});
    }
  }
  return response;
}

CreateTopicsRequest::Response TopicControl::serve(const CreateTopicsRequest& request) {
  return create(request);
}

CreatePartitionsRequest::Response TopicControl::serve(const CreatePartitionsRequest& request) {
  return create(request);
}

CreateTopicsResponse::Topic TopicControl::describe_new(const MetadataChange& change) const {
  const MetadataChange::Topic& topic = change.topics[0];
  KeyValues own;
  for (const auto& [name, value] : topic.configs) own[name] = *value;
  const auto configs = described_configs(&own, cluster_.with_cluster_defaults(config_.settings));
  return {{topic.name},
          topic.id,
          static_cast<std::int32_t>(change.partitions.size()),
          static_cast<std::int16_t>(change.partitions[0].state.replicas.size()),
          std::vector<ConfigValue>(configs.begin(), configs.end())};
}

MetadataChange TopicControl::plan(const CreateTopicsRequest::Topic& topic) {
  require(topic.name != metadata_topic, invalid_request, "that name is the controller's");
  const std::string problem = topic_name_problem(topic.name);
  require(problem.empty(), invalid_topic_exception, problem);
  require(cluster_.topic(topic.name) == nullptr, topic_already_exists,
          "topic " + topic.name + " already exists");
  for (const auto& [name, existing] : cluster_.topics) {
    require(!names_collide(name, topic.name), invalid_topic_exception,
            "that name differs from " + name + " only in '.' and '_'");
  }
  KeyValues configs;
  for (const auto& [name, value] : topic.configs) {
    require(value.has_value(), invalid_config, "a setting has a null value");
    configs[name] = *value;
  }
  MetadataChange change{.topics = {{topic.name, runtime_.random.uuid(), checked_configs(configs)}}};

  Assignment assignment(topic.assignments.size());
  if (assignment.empty()) {
    const auto or_default = [this](std::int64_t asked, std::string_view setting) {
      return asked == -1 ? config_.settings.integer(setting) : asked;
    };
    assignment = place(or_default(topic.partitions, "num.partitions"),
                       or_default(topic.replication_factor, "default.replication.factor"));
  } else {
    require(topic.partitions == -1 && topic.replication_factor == -1, invalid_request,
            "give an assignment, or a partition count and a replication factor, but not both");
    for (const auto& [index, replicas] : topic.assignments) {
      require(index >= 0 && index < std::ssize(assignment) && assignment[index].empty(),
              invalid_replica_assignment, "partitions must be numbered from 0, once each");
      assignment[index] = replicas;
    }
  }
  add_partitions(change, topic.name, 0, assignment, assignment[0].size());
  return change;
}

MetadataChange TopicControl::plan(const CreatePartitionsRequest::Topic& topic) {
  const TopicState* existing = cluster_.topic(topic.name);
  require(existing != nullptr, unknown_topic_or_partition, "no such topic");
  const auto count = static_cast<std::int32_t>(existing->partitions.size());
  require(topic.count > count, invalid_partitions,
          fmt::format("the topic has {} partitions, and their number can only grow", count));
  const std::size_t factor = existing->partitions[0].replicas.size();
  Assignment assignment;
  if (topic.assignments) {
    require(std::ssize(*topic.assignments) == topic.count - count, invalid_replica_assignment,
            "each new partition needs an assignment");
    for (const auto& given : *topic.assignments) assignment.push_back(given.replicas);
  } else {
    assignment = place(topic.count - count, static_cast<std::int64_t>(factor));
  }
  MetadataChange change;
  add_partitions(change, topic.name, count, assignment, factor);
  return change;
}

// Gives replicas to the active brokers in turn, from a random start, and to others only if it must.
TopicControl::Assignment TopicControl::place(std::int64_t partitions,
                                             std::int64_t replication_factor) {
  require(replication_factor > 0, invalid_replication_factor,
          "the replication factor must be at least 1");
  require(partitions > 0, invalid_partitions, "a topic needs at least 1 partition");
  check_room_for(partitions);
  const BrokerIds active = cluster_.active_brokers();
  require(!active.empty() && replication_factor <= std::ssize(cluster_.brokers),
          invalid_replication_factor,
          fmt::format("the replication factor is {}, and the cluster has {} brokers, {} active",
                      replication_factor, cluster_.brokers.size(), active.size()));
  Assignment assignment(partitions);
  std::size_t first = runtime_.random.below(active.size());
  for (BrokerIds& replicas : assignment) {
    for (std::size_t i = 0; i < active.size(); ++i) {
      replicas.push_back(active[(first + i) % active.size()]);
    }
    for (const auto& [id, broker] : cluster_.brokers) {
      if (!broker.active()) replicas.push_back(id);
    }
    replicas.resize(replication_factor);
    ++first;
  }
  return assignment;
}

// A new partition is empty, so each active replica is in sync. The first of them leads.
void TopicControl::add_partitions(MetadataChange& change, const std::string& topic,
                                  std::int32_t first_index, const Assignment& assignment,
                                  std::size_t replication_factor) const {
  check_room_for(std::ssize(assignment));
  std::int32_t index = first_index;
  for (const BrokerIds& replicas : assignment) {
    require(replicas.size() == replication_factor, invalid_replica_assignment,
            "all partitions of a topic need the same number of replicas");
    PartitionState state{.leader_epoch = LeaderEpoch(0), .partition_epoch = PartitionEpoch(0)};
    for (const BrokerId id : replicas) {
      require(cluster_.broker(id) != nullptr && !contains(state.replicas, id),
              invalid_replica_assignment, fmt::format("broker {} is unknown, or named twice", id));
      state.replicas.push_back(id);
      if (cluster_.is_active(id)) state.isr.push_back(id);
    }
    require(!state.isr.empty(), invalid_replica_assignment, "none of those brokers is active");
    state.leader = state.isr.front();
    change.partitions.push_back({{topic, index++}, state});
  }
}

void TopicControl::check_room_for(std::int64_t partitions) const {
  for (const auto& [name, topic] : cluster_.topics) partitions += std::ssize(topic.partitions);
  require(
      partitions <= max_partitions_per_cluster, policy_violation,
      fmt::format("a minikafka cluster holds at most {} partitions", max_partitions_per_cluster));
}

DeleteTopicsResponse TopicControl::serve(const DeleteTopicsRequest& request) {
  std::map<std::string, int> mentions;
  for (const std::string& name : request.names) ++mentions[name];
  DeleteTopicsResponse response;
  for (const auto& [name, count] : mentions) {
    if (count > 1) {
      response.topics.push_back({{name, invalid_request, "the request names this topic twice"}});
    } else if (cluster_.topic(name) == nullptr) {
      response.topics.push_back({{name, unknown_topic_or_partition, "no such topic"}});
    } else {
      response.topics.push_back({{name}});
      log_.commit({.deleted_topics = {name}});
      runtime_.events.emit(TopicDeleted{name});
    }
  }
  return response;
}

// To replace all settings is to set those that are named, and to remove the others.
AlterConfigsRequest::Response TopicControl::serve(const AlterConfigsRequest& request) {
  IncrementalAlterConfigsRequest steps{.validate_only = request.validate_only};
  for (const auto& [type, name, configs] : request.resources) {
    const TopicState* topic = cluster_.topic(name);
    KeyValues others = topic == nullptr ? KeyValues() : topic->configs;
    IncrementalAlterConfigsRequest::Resource resource{type, name};
    for (const auto& [key, value] : configs) {
      resource.configs.push_back({key, Operation::set, value});
      others.erase(key);
    }
    for (const auto& [key, value] : others) resource.configs.push_back({key, Operation::remove});
    steps.resources.push_back(std::move(resource));
  }
  return {serve(steps)};
}

AlterConfigsResponse TopicControl::serve(const IncrementalAlterConfigsRequest& request) {
  std::map<std::pair<ResourceType, std::string>, int> mentions;
  for (const auto& resource : request.resources) ++mentions[{resource.type, resource.name}];
  AlterConfigsResponse response;
  for (const auto& resource : request.resources) {
    try {
      require(mentions[{resource.type, resource.name}] == 1, invalid_request,
              "the request names this resource twice");
      const MetadataChange change = plan(resource);
      response.resources.push_back({none, {}, resource.type, resource.name});
      if (request.validate_only) continue;
      log_.commit(change);
      name_unused(resource.name, resource.configs, runtime_.events);
      for (const auto& config : resource.configs) {
        if (find_setting(Scope::topic, config.name) == nullptr) continue;
        runtime_.events.emit(TopicConfigChanged{resource.name, config.name,
                                                value_in(change.topics[0], config.name)});
      }
    } catch (const Refusal& refusal) {
      response.resources.push_back({refusal.error, refusal.what(), resource.type, resource.name});
    }
  }
  return response;
}

MetadataChange TopicControl::plan(const IncrementalAlterConfigsRequest::Resource& resource) const {
  require(resource.type == ResourceType::topic, invalid_request,
          "only a topic's settings can be changed while the cluster runs");
  const std::string problem = topic_name_problem(resource.name);
  require(problem.empty(), invalid_topic_exception, problem);
  const TopicState* topic = cluster_.topic(resource.name);
  require(topic != nullptr, unknown_topic_or_partition, "no such topic");

  KeyValues configs = topic->configs;
  std::set<std::string> named;
  for (const auto& config : resource.configs) {
    const auto& [key, operation, value] = config;
    require(named.insert(key).second, invalid_request, "the request names a setting twice");
    require(value || operation == Operation::remove, invalid_request, "a setting has a null value");
    require(Operation::set <= operation && operation <= Operation::subtract, invalid_request,
            "a setting can be set, removed, appended to or subtracted from");
    if (operation == Operation::remove) {
      configs.erase(key);
    } else {
      configs[key] = operation == Operation::set ? *value : changed_list(topic->configs, config);
    }
  }
  MetadataChange change{.topics = {{resource.name, topic->id, checked_configs(configs)}}};

  // Replicas stay eligible only while the watermark is frozen. A new minimum may let it move.
  const auto old = topic->configs.find("min.insync.replicas");
  const NullableString before = old == topic->configs.end() ? NullableString() : old->second;
  if (value_in(change.topics[0], "min.insync.replicas") == before) return change;
  for (std::int32_t index = 0; index < std::ssize(topic->partitions); ++index) {
    PartitionState state = topic->partitions[index];
    if (std::exchange(state.elr, {}).empty()) continue;
    state.partition_epoch = state.partition_epoch + 1;
    change.partitions.push_back({{resource.name, index}, state});
  }
  return change;
}

}  // namespace minikafka
