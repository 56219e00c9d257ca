// The set-up lines. Each returns when its subject is ready, so that what follows is not a race.
#include <fmt/format.h>

#include "client/admin/admin_core.h"
#include "common/base/text.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/runner/scripted_application.h"
#include "scenarios/engine/runner/scripted_consumer.h"
#include "scenarios/engine/runner/scripted_producer.h"
#include "scenarios/engine/script/application_settings.h"
#include "scenarios/engine/script/script_limits.h"

namespace minikafka {
namespace {

// Kafka would start from a broker chosen at random. A script must mean the same every time, so
// partition 0 starts at broker 1, partition 1 at broker 2, and so on.
BrokerIds place_replicas(int partition, int replication_factor, int brokers) {
  BrokerIds replicas;
  for (int i = 0; i < replication_factor; ++i) {
    replicas.emplace_back((partition + i) % brokers + 1);
  }
  return replicas;
}

}  // namespace

void Runner::perform(const action::Launch& launch) {
  tell(launch);
  broker_settings_ = Settings(Scope::broker, launch.settings);
  stage_.launch(launch.brokers, launch.settings);
  launched_ = true;
  insist([&] { return std::ssize(stage_.decisions().active_brokers()) == launch.brokers; },
         "some brokers have not joined the cluster");
}

void Runner::perform(const action::CreateTopic& topic) {
  action::CreateTopic sized = topic;
  sized.partitions = topic.partitions.value_or(broker_settings_.integer("num.partitions"));
  tell(sized);
  create_topic(sized);
}

void Runner::create_topic(const action::CreateTopic& topic) {
  const int partitions = topic.partitions.value_or(1);
  if (partitions > script_limits::partitions) {  // They may come from a setting.
    throw GiveUp{fmt::format("{} is past the limit of {} partitions for a script", topic.name,
                             script_limits::partitions)};
  }
  const int brokers = static_cast<int>(stage_.bootstrap_servers().size());
  const int factor = topic.replication_factor.value_or(
      static_cast<int>(broker_settings_.integer("default.replication.factor")));
  if (topic.replicas.empty() && factor > brokers) {  // So may this.
    throw GiveUp{fmt::format("{} has a replication factor of {}, and the cluster has {}",
                             topic.name, factor, count_of(brokers, "broker"))};
  }
  CreateTopicsRequest::Topic request{topic.name};
  for (int i = 0; i < partitions; ++i) {
    request.assignments.push_back(
        {i, topic.replicas.empty() ? place_replicas(i, factor, brokers) : topic.replicas});
  }
  for (const auto& [key, value] : topic.settings) request.configs.push_back({key, value});

  const std::unique_ptr<Host> host = stage_.make_host(runner_name);
  AdminCore admin(host->runtime(), client_settings(Scope::admin, runner_name, {}, stage_));
  std::optional<AdminResult> result;
  admin.create_topic(request, [&](const AdminResult& answer) { result = answer; });
  insist([&] { return result.has_value(); }, "no broker has answered");
  if (result->error != ErrorCode::none) {
    throw GiveUp{error_name(result->error) + (result->message.empty() ? "" : ": ") +
                 result->message};
  }
  insist([&] { return is_served(topic.name, partitions); },
         "some brokers have not heard of the topic");
}

bool Runner::is_served(const std::string& topic, int partitions) {
  for (TopicPartition name{topic, partitions - 1}; name.index >= 0; --name.index) {
    const std::optional<BrokerBelief> leader = observer_.ask_leader(name);
    if (!leader) return false;
    for (const BrokerId broker : stage_.decisions().active_brokers()) {
      const NodeName node = node_name(broker);
      if (!observer_.is_running(node) || stage_.faults().is_cut(node, controller_name)) continue;
      const std::optional<BrokerBelief> belief = stage_.ask(broker, name);
      if (!belief || belief->leader != leader->leader) return false;
    }
  }
  return true;
}

// Kafka would create its internal topics when they are first needed, and place them at random.
void Runner::provide_coordinator(const NodeName& client, const KeyValues& settings) {
  for (const auto& [setting, topic, prefix] :
       {std::array<std::string, 3>{"group.id", offsets_topic_name, "offsets.topic."},
        std::array<std::string, 3>{"transactional.id", transactions_topic_name,
                                   "transaction.state.log."}}) {
    const auto id = settings.find(setting);
    if (id == settings.end()) continue;
    const auto given = [&](const std::string& name, std::int64_t otherwise) {
      return static_cast<int>(broker_settings_.is_given(name) ? broker_settings_.integer(name)
                                                              : otherwise);
    };
    if (observer_.partitions(topic).empty()) {
      const std::int64_t brokers = std::ssize(stage_.bootstrap_servers());
      action::CreateTopic internal{.name = topic,
                                   .partitions = given(prefix + "num.partitions", 3),
                                   .replication_factor = given(prefix + "replication.factor",
                                                               std::min<std::int64_t>(3, brokers)),
                                   .settings = {{"cleanup.policy", "compact"}}};
      internal.settings["segment.bytes"] = broker_settings_.text(prefix + "segment.bytes");
      if (topic == transactions_topic_name) {
        internal.settings["unclean.leader.election.enable"] = "false";
        const std::int64_t floor = std::min<std::int64_t>(2, brokers);
        internal.settings["min.insync.replicas"] = std::to_string(given(prefix + "min.isr", floor));
      }
      create_topic(internal);
    }
    const auto partitions = static_cast<std::int32_t>(observer_.partitions(topic).size());
    observer_.coordinated[client] = {topic, coordinator_partition(id->second, partitions)};
  }
}

void Runner::start_client(const NodeName& name) {
  ScriptedClient& client = *clients_.at(name);
  client.start();
  insist([&] { return client.ready(); }, name + " is not ready");
}

// A live cluster goes on after a line that gave up, and later lines may name its client. So the
// client exists, though down, before anything can fail.
void Runner::perform(const action::AddClient& declared) {
  tell(declared);
  if (declared.kind == Scope::producer) {
    clients_[declared.name] = std::make_unique<ScriptedProducer>(declared, stage_, ledger_);
  } else {
    clients_[declared.name] = std::make_unique<ScriptedConsumer>(declared, stage_, ledger_);
  }
  provide_coordinator(declared.name, declared.settings);
  start_client(declared.name);
}

void Runner::perform(const action::AddApplication& declared) {
  tell(declared);
  clients_[declared.name] = std::make_unique<ScriptedApplication>(declared, stage_, ledger_);
  if (declared.role != Role::service) {
    for (const std::string& topic : {declared.input, declared.output}) {
      if (observer_.partitions(topic).empty()) throw GiveUp{"there is no topic " + topic};
    }
    provide_coordinator(declared.name, client_settings_of(declared, Scope::consumer));
    provide_coordinator(declared.name, client_settings_of(declared, Scope::producer));
  }
  start_client(declared.name);
}

}  // namespace minikafka
