// `minikafka topics`, with the flags of kafka-topics.
#include <fmt/format.h>

#include "client/commands/client_commands.h"
#include "client/commands/watchdog.h"
#include "common/base/format.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "common/settings/left_out.h"
#include "minikafka/admin.h"

namespace minikafka {
namespace {

using AdminCall = std::function<void(Admin&)>;

std::vector<std::vector<std::int32_t>> parse_replica_assignment(const std::string& text) {
  const InputError wrong("--replica-assignment looks like 1:2:3,2:3:1, not \"" + text + '"');
  std::vector<std::vector<std::int32_t>> assignment;
  for (const std::string& partition : split(text, ',')) {
    std::vector<std::int32_t>& replicas = assignment.emplace_back();
    for (const std::string& word : split(partition, ':')) {
      const std::int64_t broker = parse_integer(word).value_or(-1);
      if (broker < 0 || broker > INT32_MAX) throw InputError(wrong);
      replicas.push_back(static_cast<std::int32_t>(broker));
    }
  }
  if (assignment.empty()) throw InputError(wrong);
  return assignment;
}

std::int32_t partitions_from(const Arguments& arguments) {
  return static_cast<std::int32_t>(arguments.integer("partitions", 1, INT32_MAX).value_or(-1));
}

AdminCall create(const Arguments& arguments) {
  refuse_flags(arguments, {"delete-config"}, "create");
  Admin::NewTopic topic{
      name_from(arguments, "topic"), partitions_from(arguments),
      static_cast<std::int16_t>(arguments.integer("replication-factor", 1, INT16_MAX).value_or(-1)),
      arguments.key_values("config")};
  if (const auto assignment = arguments.text("replica-assignment")) {
    refuse_flags(arguments, {"partitions", "replication-factor"}, "replica-assignment");
    topic.assignment = parse_replica_assignment(*assignment);
  }
  return [topic, may_exist = arguments.has("if-not-exists")](Admin& admin) {
    try {
      admin.create_topic(topic);
      fmt::print("Created topic {}.\n", printable(topic.name));
    } catch (const KafkaError& error) {
      if (!may_exist || error.code() != ErrorCode::topic_already_exists) throw;
    }
  };
}

AdminCall alter(const Arguments& arguments) {
  std::map<std::string, std::optional<std::string>> changes;
  for (const std::string& name : arguments.all("delete-config")) changes[name];
  for (const auto& [name, value] : arguments.key_values("config")) changes[name] = value;
  const std::int32_t partitions = partitions_from(arguments);
  if (changes.empty() && partitions < 0) {
    throw InputError("--alter needs --partitions, --config or --delete-config");
  }
  return [=, topic = name_from(arguments, "topic")](Admin& admin) {
    if (!changes.empty()) admin.alter_configs(topic, changes);
    if (partitions > 0) admin.add_partitions(topic, partitions);
    fmt::print("Altered topic {}.\n", printable(topic));
  };
}

std::string broker_list(const std::vector<std::int32_t>& brokers) {
  return comma_list(BrokerIds(brokers.begin(), brokers.end()));
}

void describe(Admin& admin, const std::string& topic) {
  TableRows rows{{"", "partition", "leader", "epoch", "replicas", "isr", "elr"}};
  for (const Admin::Partition& partition : admin.describe_topic(topic)) {
    rows.push_back({"", std::to_string(partition.index),
                    partition.leader < 0 ? "none" : std::to_string(partition.leader),
                    std::to_string(partition.leader_epoch), broker_list(partition.replicas),
                    broker_list(partition.isr), broker_list(partition.elr)});
  }
  std::string heading = topic + ": " + count_of(std::ssize(rows) - 1, "partition");
  for (const auto& [name, config] : admin.describe_configs(topic)) {
    if (config.set_on_topic) heading += fmt::format(", {}={}", name, config.value);
  }
  fmt::print("{}\n", printable(heading));
  print_table(rows);
}

// Checks all the flags before anything is asked of a cluster.
AdminCall plan(const Arguments& arguments) {
  const std::string action =
      chosen_action(arguments, {"list", "describe", "create", "alter", "delete"});
  if (action == "create") return create(arguments);
  refuse_flags(arguments, {"replication-factor", "replica-assignment", "if-not-exists"}, action);
  if (action == "alter") return alter(arguments);
  refuse_flags(arguments, {"partitions", "config", "delete-config"}, action);

  if (action == "list") refuse_flags(arguments, {"topic"}, action);
  if (action != "delete" && !arguments.has("topic")) {
    return [action](Admin& admin) {
      for (const std::string& topic : admin.list_topics()) {
        action == "list" ? fmt::print("{}\n", printable(topic)) : describe(admin, topic);
      }
    };
  }
  return [action, topic = name_from(arguments, "topic")](Admin& admin) {
    if (action == "describe") return describe(admin, topic);
    admin.delete_topic(topic);
    fmt::print("Deleted topic {}.\n", printable(topic));
  };
}

int run_topics(const Arguments& arguments) {
  const AdminCall action = plan(arguments);
  const Properties properties = client_properties(arguments, Scope::admin);
  require_cluster(properties);
  Admin admin(properties);
  const Watchdog watchdog(admin);
  action(admin);
  for (const auto& [name, value] : arguments.key_values("config")) {
    if (!has_no_effect_on_topic(name, value)) continue;
    fmt::print(stderr, "A minikafka cluster accepts {}, with no effect.\n", printable(name));
  }
  return 0;
}

}  // namespace

Command topics_command() {
  return {"topics",
          "",
          "List, describe, create, alter or delete topics.",
          client_flags({
              {"list", "", "Print every topic's name."},
              {"describe", "", "Print leaders, replicas and ISRs, of one topic or of all."},
              {"create", "", "Create the topic."},
              {"alter", "", "Add partitions to the topic, or change its settings."},
              {"delete", "", "Delete the topic and its records."},
              {"topic", "NAME", "The topic."},
              {"partitions", "N", "How many partitions it has in all."},
              {"replication-factor", "N", "How many replicas each partition has."},
              {"replica-assignment", "LIST", "Each partition's brokers, as in 1:2:3,2:3:1."},
              {"config", "KEY=VALUE", "A setting of the topic.", true},
              {"delete-config", "KEY", "Return a setting of the topic to its default.", true},
              {"if-not-exists", "", "With --create, accept a topic that is there already."},
          }),
          {Scope::topic, Scope::admin},
          run_topics};
}

}  // namespace minikafka
