// The words that say what a scenario is made of. runner/setup.cpp carries them out.
#include "scenarios/engine/script/course.h"
#include "scenarios/engine/words/commands.h"

namespace minikafka {
namespace {

// For something that this line declares.
std::string new_name(Parser& line, std::string_view what, Word::Noun noun = Word::Noun::other) {
  refuse_if(line.at_setting(), "{} must come before the settings", what);
  std::string name = line.take(what, noun).text;
  refuse_if(name.empty() || name.size() > 249 || name != printable(name),
            "{} must be 1 to 249 bytes of plain text", what);
  return name;
}

NodeName new_client(Parser& line, Role role) {
  static const Texts keywords =
      split("controller,coordinator,leader,broker,from,to,at,with,none,network", ',');
  NodeName name = new_name(line, "the client's name");
  refuse_if(contains(keywords, lower_case(name)) || parse_integer(name) ||
                sender_named(name) != name || contains(name, ':') || contains(name, ' '),
            in_quotes(name) + " would be read as something else; try a name like p");
  if (line.declared.clients.emplace(name, Declarations::Client{role}).second) return name;
  throw InputError("an earlier line declares the client " + name);
}

// A heading has its effect when the script is read.
void skip_heading(RunContext& /*run*/) {}

Action title(Parser& line) {
  refuse_if(!std::exchange(line.declared.title, line.caption()).empty(),
            "a script has only one title");
  return &skip_heading;
}

Action seed(Parser& line) {
  line.declared.seed = line.take_number("the seed", 0, INT64_MAX);
  return &skip_heading;
}

Action variant(Parser& line) {
  action::Variant variant{new_name(line, "the variant's name")};
  refuse_if(any_has(line.declared.variants, &action::Variant::name, variant.name),
            "an earlier line declares the variant " + variant.name);
  do {
    variant.overrides.push_back(parse_override(line.take("a setting").text));
  } while (!line.done());
  line.declared.variants.push_back(variant);
  return {variant, only_state};
}

Action terms(Parser& line) {
  action::Terms terms;
  do {
    terms.names.push_back(glossary_entry(line.take("a term").text).name);
  } while (!line.done());
  return {terms, only_state};
}

Action basics(Parser& /*line*/) { return {action::Basics{}, only_state}; }

Action brokers(Parser& line) {
  refuse_if(line.declared.brokers > 0, "a script has only one \"brokers\" line");
  const std::int64_t count = line.take_number("the number of brokers", 1, script_limits::brokers);
  action::Launch launch{static_cast<int>(count), checked_settings(Scope::broker, line.settings())};
  line.declared.brokers = launch.brokers;
  line.declared.default_partitions = launch.default_partitions();
  return {launch, perform};
}

BrokerIds assignment(const Parser& line, std::string_view list) {
  BrokerIds replicas;
  for (const std::string& item : split(list, ',')) {
    const BrokerId broker = line.to_broker(item);
    refuse_if(contains(replicas, broker), "replicas names broker " + item + " twice");
    replicas.push_back(broker);
  }
  refuse_if(replicas.empty(), "replicas names no broker; write replicas=1,2,3");
  return replicas;
}

Action topic(Parser& line) {
  action::CreateTopic topic{new_name(line, "the topic's name", Word::Noun::topic)};
  require_topic_name(topic.name, true);
  refuse_if(!line.declared.live && line.declared.partitions.contains(topic.name),
            "an earlier line creates the topic " + topic.name);
  if (line.declared.is_place(topic.name)) {
    throw InputError(fmt::format("{} is a {}'s name", topic.name,
                                 enum_word(line.declared.clients.at(topic.name).role)));
  }
  for (const auto& [key, value] : line.settings()) {
    if (key == "partitions") {
      topic.partitions = static_cast<int>(to_number(key, value, 1, script_limits::partitions));
    } else if (key == "replication.factor") {
      topic.replication_factor = static_cast<int>(to_number(key, value, 1, line.declared.brokers));
    } else if (key == "replicas") {
      topic.replicas = assignment(line, value);
    } else {
      topic.settings[key] = value;
    }
  }
  refuse_if(topic.replication_factor && !topic.replicas.empty(),
            "give replicas or replication.factor, not both");
  topic.settings = checked_settings(Scope::topic, topic.settings);
  const int partitions = topic.partitions.value_or(line.declared.default_partitions);
  line.declared.partitions[topic.name] = partitions;
  line.declared.size.partitions += partitions;
  return {topic, perform};
}

Action partitions(Parser& line) {
  action::AddPartitions more{line.topic()};
  const int before = line.declared.live ? 1 : line.declared.partitions.at(more.topic);
  more.total = static_cast<int>(
      line.take_number("the new number of partitions", before + 1, script_limits::partitions));
  line.declared.partitions[more.topic] = more.total;
  line.declared.size.partitions += more.total - before;
  return {more, perform};
}

void take_topics(Parser& line, action::AddClient& application) {
  application.input = line.topic();
  line.require("to");
  application.output = line.destination();
  refuse_if(line.declared.is(application.output, Role::service),
            application.output + " is a service; name a topic or a database");
  line.declared.outputs.insert(application.output);
  if (line.declared.is(application.output, Role::database)) {
    application.database = std::exchange(application.output, "");
    if (application.role != Role::processor || !line.skip("and")) return;
    application.output = line.topic();
    line.declared.outputs.insert(application.output);
  }
  const auto earlier = transformed(line.declared.applications, [](auto& each) { return &each; });
  refuse_if(places_fed_by(application.output, earlier).contains(application.input),
            "a record would come back to {}, and go round for ever", application.input);
  line.declared.applications.push_back(application);
}

template <Role role>
Action declare(Parser& line) {
  action::AddClient client{role, new_client(line, role)};
  if (role == Role::consumer) {
    client.input = line.topic();
  } else if (role == Role::processor || role == Role::job) {
    take_topics(line, client);
  } else if (role != Role::producer && line.declared.partitions.contains(client.name)) {
    throw InputError(client.name + " is a topic's name");
  }
  if (role == Role::processor && line.skip("charging")) {
    client.service = line.client({Role::service});
  }
  if (client.is_application() && !line.at_setting()) line.finish();
  client.settings = line.settings();
  client.settings = checked_settings(client);
  line.declared.clients.at(client.name).has_coordinator =
      role == Role::processor || client.settings.contains("transactional.id") ||
      client.settings.contains("group.id");
  return {client, perform};
}

// Its command is not here, so that a script from a stranger can run nothing.
Action program(Parser& line) {
  refuse_if(line.declared.clients.contains(program_name), "a script has only one program");
  action::AddProgram added{
      static_cast<Role>(line.choose("the program's role", {"producer", "consumer", "processor"}))};
  do {
    added.topics.push_back(line.topic());
  } while (!line.done() && !line.at("to"));
  refuse_if(added.role == Role::consumer && line.declared.partitions.contains(program_name),
            "a consumer's work is called program, so no topic can have that name");
  if (added.role == Role::processor) {
    line.require("to");
    added.output = line.topic();
  }
  refuse_if(contains(added.topics, added.output),
            "the program must read one topic and write another");
  line.declared.program = added;
  line.declared.clients[program_name] = {Role::program, true};
  if (added.role == Role::producer) return {added, perform};
  line.declared.outputs.insert(added.role == Role::consumer ? program_name : added.output);
  return {added, perform};
}

}  // namespace

ScriptCommands setup_words() {
  using enum Purpose;
  using enum Reach;
  return {
      {"title", "\"TEXT\"", "The lesson's question.", heading, files, title},
      {"seed", "N", "The default for --seed.", heading, files, seed},
      {"variant", "NAME [WHO:]KEY=VALUE...", "The same script under other settings.", heading,
       files, variant},
      {"terms", "TERM...", "Define these words of the glossary under the story.", heading, files,
       terms},
      {"basics", "", "Tell the story without acks, the ISR and the controller.", heading, files,
       basics},
      {"brokers", "N [KEY=VALUE]...", "Start the controller and brokers 1 to N.", setup, files,
       brokers},
      {"topic", "NAME [partitions=N] [replicas=1,2,3 | replication.factor=N] [KEY=VALUE]...",
       "Create a topic.", setup, in_turn, topic},
      {"partitions", "TOPIC N", "Add partitions to a topic, so that it has N.", work, in_turn,
       partitions},
      {"producer", "NAME [KEY=VALUE]...", "Start a producer.", setup, in_turn,
       declare<Role::producer>},
      {"consumer", "NAME TOPIC [KEY=VALUE]...", "Start a consumer, which polls by itself.", setup,
       in_turn, declare<Role::consumer>},

      {"processor", "NAME TOPIC to TOPIC|DATABASE [and TOPIC] [charging SERVICE] [KEY=VALUE]...",
       "Start an application that reads a record, writes one, and commits.", setup, in_turn,
       declare<Role::processor>},
      {"job", "NAME TOPIC to TOPIC|DATABASE [KEY=VALUE]...",
       "Start a job that commits its output at checkpoints.", setup, in_turn, declare<Role::job>},
      {"service", "NAME [dedupe=together|apart]", "Start a payment service.", setup, in_turn,
       declare<Role::service>},
      {"database", "NAME [upsert=false|true]", "Create a database, for a processor or a job.",
       setup, in_turn, declare<Role::database>},
      {"program", "producer|consumer TOPIC... | processor TOPIC... to TOPIC",
       "Your own program, whose command follows -- on the command line.", setup, files, program},
  };
}

}  // namespace minikafka
