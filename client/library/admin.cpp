#include "minikafka/admin.h"

#include "client/library/admin_shell.h"
#include "common/base/format.h"

namespace minikafka {
namespace {

std::vector<std::int32_t> numbers_of(const BrokerIds& brokers) {
  std::vector<std::int32_t> numbers;
  for (const BrokerId broker : brokers) numbers.push_back(broker.value);
  return numbers;
}

}  // namespace

struct Admin::Shell : AdminShell {
  using AdminShell::AdminShell;
};

Admin::Admin(const Properties& properties) : shell_(std::make_unique<Shell>(properties)) {}

Admin::~Admin() = default;

std::map<std::int32_t, std::string> Admin::brokers() {
  const auto cluster =
      shell_->query<MetadataResponse>("reach the cluster", &AdminCore::describe_cluster);
  std::map<std::int32_t, std::string> addresses;
  for (const auto& [id, host, port] : cluster.brokers) {
    addresses[id.value] = Address{host, static_cast<std::uint16_t>(port)}.text();
  }
  return addresses;
}

void Admin::create_topic(const NewTopic& topic) {
  CreateTopicsRequest::Topic request{topic.name, topic.partitions, topic.replication_factor};
  for (const std::vector<std::int32_t>& replicas : topic.assignment) {
    request.assignments.push_back({static_cast<std::int32_t>(request.assignments.size()),
                                   BrokerIds(replicas.begin(), replicas.end())});
  }
  for (const auto& [name, value] : topic.configs) request.configs.push_back({name, value});
  shell_->change("create " + topic.name, &AdminCore::create_topic, request);
}

void Admin::delete_topic(const std::string& topic) {
  shell_->change("delete " + topic, &AdminCore::delete_topic, topic);
}

void Admin::add_partitions(const std::string& topic, std::int32_t new_total) {
  shell_->change("add partitions to " + topic, &AdminCore::add_partitions,
                 CreatePartitionsRequest::Topic{topic, new_total});
}

std::vector<std::string> Admin::list_topics() {
  return shell_->query<std::vector<std::string>>("list topics", &AdminCore::list_topics);
}

std::vector<Admin::Partition> Admin::describe_topic(const std::string& topic) {
  const auto described = shell_->query<DescribeTopicPartitionsResponse::Topic>(
      "describe " + topic, &AdminCore::describe_topic, topic);
  std::vector<Partition> partitions;
  for (const auto& partition : described.partitions) {
    partitions.push_back({partition.index, partition.leader.value, partition.leader_epoch.value,
                          numbers_of(partition.replicas), numbers_of(partition.isr),
                          numbers_of(partition.elr.value_or(BrokerIds()))});
  }
  std::ranges::sort(partitions, {}, &Partition::index);
  return partitions;
}

std::map<std::string, Admin::Config> Admin::describe_configs(const std::string& topic) {
  std::map<std::string, Config> configs;
  for (const auto& config : shell_->query<std::vector<DescribeConfigsResponse::Config>>(
           "describe " + topic, &AdminCore::describe_configs, topic)) {
    configs[config.name] = {config.value.value_or(""), config.source == ConfigSource::topic};
  }
  return configs;
}

void Admin::alter_configs(const std::string& topic, const AdminCore::ConfigChanges& changes) {
  shell_->change("alter " + topic, &AdminCore::alter_configs, topic, changes);
}

void Admin::elect_leader(const TopicPartition& partition, Election election) {
  using Type = ElectLeadersRequest::Type;
  shell_->change(fmt::format("elect a leader for {}", partition), &AdminCore::elect_leader,
                 partition, election == Election::unclean ? Type::unclean : Type::preferred);
}

std::int64_t Admin::list_offset(const TopicPartition& partition, std::int64_t timestamp) {
  return shell_
      ->query<Offset>(fmt::format("find an offset in {}", partition), &AdminCore::list_offset,
                      partition, timestamp, Isolation::read_uncommitted)
      .value;
}

std::vector<std::string> Admin::list_groups() {
  return shell_->query<std::vector<std::string>>("list groups", &AdminCore::list_groups);
}

Admin::Group Admin::describe_group(const std::string& group) {
  const GroupDescription answer = shell_->describe_group(group);
  Group described{answer.state, {}};
  for (const GroupDescription::Member& member : answer.members) {
    described.members.push_back({member.id, member.client_id, member.partitions});
  }
  return described;
}

Positions Admin::committed_offsets(const std::string& group) {
  return shell_->query<Positions>("read the offsets of group " + group,
                                  &AdminCore::committed_offsets, group);
}

Obstacles Admin::obstacles() const { return shell_->obstacles(); }

void Admin::delete_group(const std::string& group) {
  shell_->change("delete group " + group, &AdminCore::delete_group, group);
}

}  // namespace minikafka
