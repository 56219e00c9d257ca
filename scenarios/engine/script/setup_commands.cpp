// The lines that say what a scenario is made of.
#include "broker/topic_name.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/script/commands.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/script_limits.h"

namespace minikafka {
namespace {

Action title(Parser& line) { return action::Title{line.caption()}; }

Action seed(Parser& line) {
  return action::Seed{static_cast<std::uint64_t>(line.take_number("the seed", 0, INT64_MAX))};
}

Action variant(Parser& line) {
  action::Variant variant{line.new_name("the variant's name")};
  do {
    variant.overrides.push_back(parse_override(line.take("a setting").text));
  } while (!line.done());
  return variant;
}

Action brokers(Parser& line) {
  if (line.cast.brokers > 0) throw InputError("a script has only one \"brokers\" line");
  const std::int64_t count = line.take_number("the number of brokers", 1, script_limits::brokers);
  return action::Launch{static_cast<int>(count), checked_settings(Scope::broker, line.settings())};
}

BrokerIds assignment(const Parser& line, std::string_view list) {
  BrokerIds replicas;
  for (const std::string& item : split(list, ',')) {
    const BrokerId broker = line.to_broker(item);
    if (contains(replicas, broker)) throw InputError("replicas names broker " + item + " twice");
    replicas.push_back(broker);
  }
  if (replicas.empty()) throw InputError("replicas names no broker; write replicas=1,2,3");
  return replicas;
}

Action topic(Parser& line) {
  action::CreateTopic topic{line.new_name("the topic's name")};
  if (const std::string problem = topic_name_problem(topic.name); !problem.empty()) {
    throw InputError(problem);
  }
  if (topic.name.starts_with("__")) throw InputError("names that start with __ are Kafka's own");
  if (!line.cast.live && line.cast.partitions.contains(topic.name)) {
    throw InputError("an earlier line creates the topic " + topic.name);
  }
  if (line.cast.is_service(topic.name)) throw InputError(topic.name + " is a service's name");
  for (const auto& [key, value] : line.settings()) {
    if (key == "partitions") {
      topic.partitions = static_cast<int>(to_number(key, value, 1, script_limits::partitions));
    } else if (key == "replication.factor") {
      topic.replication_factor = static_cast<int>(to_number(key, value, 1, line.cast.brokers));
    } else if (key == "replicas") {
      topic.replicas = assignment(line, value);
    } else {
      topic.settings[key] = value;
    }
  }
  if (topic.replication_factor && !topic.replicas.empty()) {
    throw InputError("give replicas or replication.factor, not both");
  }
  topic.settings = checked_settings(Scope::topic, topic.settings);
  return topic;
}

template <Scope kind>
Action client(Parser& line) {
  action::AddClient client{kind, line.new_client()};
  if (kind == Scope::consumer) client.topic = line.topic();
  client.settings = checked_settings(kind, line.settings());
  return client;
}

}  // namespace

ScriptCommands setup_commands() {
  constexpr auto in_files = ScriptCommand::Where::in_files;
  return {
      {"title", "\"TEXT\"", "The lesson's question.", title, in_files},
      {"seed", "N", "The default for --seed.", seed, in_files},
      {"variant", "NAME [WHO:]KEY=VALUE...", "The same script under other settings.", variant,
       in_files},
      {"brokers", "N [KEY=VALUE]...", "Start the controller and brokers 1 to N.", brokers,
       in_files},
      {"topic", "NAME [partitions=N] [replicas=1,2,3 | replication.factor=N] [KEY=VALUE]...",
       "Create a topic.", topic},
      {"producer", "NAME [KEY=VALUE]...", "Start a producer.", client<Scope::producer>},
      {"consumer", "NAME TOPIC [KEY=VALUE]...", "Start a consumer, which polls by itself.",
       client<Scope::consumer>},
  };
}

}  // namespace minikafka
