// The set-up lines. Each returns when its subject is ready, so that what follows is not a race.
#include "scenarios/engine/runner/scripted_application.h"
#include "scenarios/engine/runner/scripted_producer.h"
#include "scenarios/engine/runner/scripted_program.h"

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

bool is_served(RunContext& run, const std::string& topic, int partitions) {
  for (TopicPartition name{topic, partitions - 1}; name.index >= 0; --name.index) {
    const std::optional<BrokerBelief> leader = run.observer.ask_leader(name);
    if (!leader) return false;
    for (const BrokerId broker : run.stage.decisions().active_brokers()) {
      const NodeName node = node_name(broker);
      if (!run.observer.is_running(node)) continue;
      if (run.stage.faults().is_cut(node, controller_name)) continue;
      const std::optional<BrokerBelief> belief = run.stage.ask(broker, name);
      if (!belief || belief->leader != leader->leader) return false;
    }
  }
  return true;
}

// Waits until the topic has this many partitions that serve.
void change_topic(RunContext& run, const std::string& topic, int partitions,
                  const AdminCall& call) {
  if (const std::string error = call_admin(run, call); !error.empty()) throw GiveUp{error};
  run.wait_or_give_up([&] { return is_served(run, topic, partitions); },
                      "some brokers do not know the topic yet");
}

void create_topic(RunContext& run, const action::CreateTopic& topic) {
  const int partitions = topic.partitions.value_or(1);
  if (partitions > script_limits::partitions) {  // They may come from a setting.
    throw GiveUp{fmt::format("{} is past the limit of {} partitions for a script", topic.name,
                             script_limits::partitions)};
  }
  const int brokers = run.stage.broker_count();
  const int factor = topic.replication_factor.value_or(
      static_cast<int>(run.broker_settings.integer("default.replication.factor")));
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
  change_topic(run, topic.name, partitions,
               [&](AdminCore& admin, auto on_done) { admin.create_topic(request, on_done); });
}

// Kafka would create its internal topics when they are first needed, and place them at random.
void provide_coordinator(RunContext& run, const NodeName& client, const KeyValues& settings) {
  for (const auto& [setting, topic, prefix] :
       {std::array<std::string, 3>{"group.id", offsets_topic_name, "offsets.topic."},
        std::array<std::string, 3>{"transactional.id", transactions_topic_name,
                                   "transaction.state.log."}}) {
    if (!settings.contains(setting)) continue;
    if (run.observer.partitions(topic).empty()) {
      const Settings& brokers = run.broker_settings;
      action::CreateTopic internal{
          .name = topic,
          .partitions = static_cast<int>(brokers.integer(prefix + "num.partitions")),
          .replication_factor = static_cast<int>(brokers.integer(prefix + "replication.factor")),
          .settings = {{"cleanup.policy", "compact"}}};
      internal.settings["segment.bytes"] = brokers.text(prefix + "segment.bytes");
      if (topic == transactions_topic_name) {
        internal.settings["unclean.leader.election.enable"] = "false";
        internal.settings["min.insync.replicas"] = brokers.text(prefix + "min.isr");
      }
      create_topic(run, internal);
    }
    run.observer.coordinated[client] = run.observer.home_of(settings.at(setting), topic);
  }
}

void start_client(RunContext& run, const NodeName& name) {
  ScriptedClient& client = *run.clients.at(name);
  client.start();
  run.wait_or_give_up([&] { return client.ready(); }, name + " is not ready");
}

}  // namespace

std::string call_admin(RunContext& run, const AdminCall& call) {
  const std::unique_ptr<Host> host = run.stage.make_host(runner_name);
  AdminCore admin(host->runtime(), client_settings(Scope::admin, runner_name, {}, run.stage));
  std::optional<AdminResult> result;
  call(admin, [&](const AdminResult& answer) { result = answer; });
  run.wait_or_give_up([&] { return result.has_value(); }, "no broker has answered");
  if (result->error == ErrorCode::none) return "";
  return error_name(result->error) + (result->message.empty() ? "" : ": ") + result->message;
}

void perform(RunContext& run, const action::Launch& launch) {
  run.tell();
  const KeyValues settings = broker_settings_of(launch, run.program != nullptr);
  run.broker_settings = Settings(Scope::broker, settings);
  run.stage.launch(launch.brokers, settings);
  run.wait_or_give_up(
      [&] { return std::ssize(run.stage.decisions().active_brokers()) == launch.brokers; },
      "some brokers have not joined the cluster");
}

void perform(RunContext& run, const action::CreateTopic& topic) {
  action::CreateTopic sized = topic;
  sized.partitions = topic.partitions.value_or(run.broker_settings.integer("num.partitions"));
  run.tell("", "", sized);
  create_topic(run, sized);
  if (may_be_cleaned(TopicConfig(topic.settings, run.broker_settings))) {
    run.observer.watch_cleaning(topic.name);
  }
}

void perform(RunContext& run, const action::AddPartitions& more) {
  const std::optional<PartitionState> first = run.observer.decided({more.topic, 0});
  if (!first) throw GiveUp{"there is no topic " + more.topic};
  run.tell("script",
           fmt::format("adds partitions to {}, so that it has {}", more.topic, more.total));
  const int factor = static_cast<int>(first->replicas.size());
  std::vector<CreatePartitionsRequest::Assignment> assignments;
  for (auto i = static_cast<int>(run.observer.partitions(more.topic).size()); i < more.total; ++i) {
    assignments.push_back({place_replicas(i, factor, run.stage.broker_count())});
  }
  change_topic(run, more.topic, more.total, [&](AdminCore& admin, auto on_done) {
    admin.add_partitions({more.topic, more.total, assignments}, on_done);
  });
}

// A live cluster goes on after a line that gave up, and later lines may name its client. So the
// client exists, though down, before anything can fail.
void perform(RunContext& run, const action::AddClient& declared) {
  run.tell();
  if (declared.role == Role::database) {
    run.ledger.databases[declared.name] = {
        {}, declared.name, option_of(declared, "upsert") == "true"};
    return;
  }
  std::unique_ptr<ScriptedClient>& client = run.clients[declared.name];
  if (declared.role == Role::producer) {
    client = std::make_unique<ScriptedProducer>(declared, run.stage, run.ledger);
  } else {
    client = std::make_unique<ScriptedApplication>(declared, run.stage, run.ledger);
  }
  for (const std::string& topic :
       {declared.input, declared.output, option_of(declared, dead_letters_option)}) {
    if (declared.is_application() && !topic.empty() && run.observer.partitions(topic).empty()) {
      throw GiveUp{"there is no topic " + topic};
    }
  }
  provide_coordinator(run, declared.name, client_settings_of(declared, Scope::consumer));
  provide_coordinator(run, declared.name, client_settings_of(declared, Scope::producer));
  start_client(run, declared.name);
}

void perform(RunContext& run, const action::AddProgram& declared) {
  run.tell();
  provide_coordinator(run, program_name, {{"group.id", ""}, {"transactional.id", ""}});
  run.ledger.read.try_emplace(program_name);
  run.observer.coordinated.erase(program_name);  // Only the wire will tell which it uses.
  run.clients[program_name] = declared.role == Role::producer
                                  ? make_producing_program(declared, run)
                                  : std::make_unique<ReadingProgram>(declared, run);
  start_client(run, program_name);
}

}  // namespace minikafka
