// The set-up lines. Each returns when its subject is ready, so that what follows is not a race.
#include <fmt/format.h>

#include "client/admin/admin_core.h"
#include "scenarios/engine/runner/runner.h"

namespace minikafka {
namespace {

// Kafka would start from a broker chosen at random. A script must mean the same every time, so
// partition 0 starts at broker 1, partition 1 at broker 2, and so on.
BrokerIds place_replicas(int partition, int replication_factor, int brokers) {
  BrokerIds replicas;
  for (int i = 0; i < std::min(replication_factor, brokers); ++i) {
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
  tell(topic);
  const int brokers = static_cast<int>(stage_.bootstrap_servers().size());
  const int factor = topic.replication_factor.value_or(
      static_cast<int>(broker_settings_.integer("default.replication.factor")));
  CreateTopicsRequest::Topic request{topic.name};
  for (int i = 0; i < topic.partitions; ++i) {
    request.assignments.push_back(
        {i, topic.replicas.empty() ? place_replicas(i, factor, brokers) : topic.replicas});
  }
  for (const auto& [key, value] : topic.settings) request.configs.push_back({key, value});

  const action::AddClient declared{Scope::admin, runner_name};
  const std::unique_ptr<Host> host = stage_.make_host(declared.name);
  AdminCore admin(host->runtime(), client_settings(declared, stage_));
  std::optional<AdminResult> result;
  admin.create_topic(request, [&](const AdminResult& answer) { result = answer; });
  insist([&] { return result.has_value(); }, "no broker has answered");
  if (result->error != ErrorCode::none) {
    throw GiveUp{error_name(result->error) + (result->message.empty() ? "" : ": ") +
                 result->message};
  }
  insist([&] { return is_served(topic.name, topic.partitions); },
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

void Runner::perform(const action::AddClient& declared) {
  tell(declared);
  std::unique_ptr<ScriptedClient>& client = clients_[declared.name];
  if (declared.kind == Scope::producer) {
    client = std::make_unique<ScriptedProducer>(declared, stage_, ledger_);
  } else {
    client = std::make_unique<ScriptedConsumer>(declared, stage_, ledger_);
  }
  client->start();
  insist([&] { return client->ready(); }, declared.name + " is not ready");
}

}  // namespace minikafka
