#include "scenarios/engine/script/commands.h"

#include <fmt/ranges.h>

#include "broker/base/topic_name.h"
#include "common/records/record.h"
#include "common/records/summary.h"
#include "scenarios/engine/script/configure.h"

namespace minikafka {
namespace {

// The lines that say what a scenario is made of.

Action title(Parser& line) { return action::Title{line.caption()}; }

Action seed(Parser& line) {
  return action::Seed{static_cast<std::uint64_t>(line.take_number("the seed", 0, INT64_MAX))};
}

Action variant(Parser& line) {
  action::Variant variant{line.new_name("the variant's name")};
  if (contains(line.declared.variants, variant.name)) {
    throw InputError("an earlier line declares the variant " + variant.name);
  }
  line.declared.variants.push_back(variant.name);
  do {
    variant.overrides.push_back(parse_override(line.take("a setting").text));
  } while (!line.done());
  return variant;
}

Action brokers(Parser& line) {
  if (line.declared.brokers > 0) throw InputError("a script has only one \"brokers\" line");
  const std::int64_t count = line.take_number("the number of brokers", 1, script_limits::brokers);
  action::Launch launch{static_cast<int>(count), checked_settings(Scope::broker, line.settings())};
  line.declared.brokers = launch.brokers;
  line.declared.default_partitions = launch.default_partitions();
  return launch;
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
  action::CreateTopic topic{line.new_name("the topic's name", Word::Noun::topic)};
  if (const std::string problem = topic_name_problem(topic.name); !problem.empty()) {
    throw InputError(problem);
  }
  if (topic.name.starts_with("__")) throw InputError("names that start with __ are Kafka's own");
  if (!line.declared.live && line.declared.partitions.contains(topic.name)) {
    throw InputError("an earlier line creates the topic " + topic.name);
  }
  if (line.declared.is_place(topic.name)) {
    throw InputError(fmt::format("{} is a {}'s name", topic.name,
                                 role_word(line.declared.clients.at(topic.name).role)));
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
  if (topic.replication_factor && !topic.replicas.empty()) {
    throw InputError("give replicas or replication.factor, not both");
  }
  topic.settings = checked_settings(Scope::topic, topic.settings);
  const int partitions = topic.partitions.value_or(line.declared.default_partitions);
  line.declared.partitions[topic.name] = partitions;
  line.declared.size.partitions += partitions;
  return topic;
}

Action partitions(Parser& line) {
  action::AddPartitions more{line.topic()};
  const int before = line.declared.live ? 1 : line.declared.partitions.at(more.topic);
  more.total = static_cast<int>(
      line.take_number("the new number of partitions", before + 1, script_limits::partitions));
  line.declared.partitions[more.topic] = more.total;
  line.declared.size.partitions += more.total - before;
  return more;
}

template <Role role>
Action client(Parser& line) {
  action::AddClient client{role == Role::producer ? Scope::producer : Scope::consumer,
                           line.new_client(role)};
  if (role == Role::consumer) client.topic = line.topic();
  client.settings = checked_settings(client.kind, line.settings());
  line.declared.clients.at(client.name).has_coordinator =
      client.settings.contains("transactional.id") || client.settings.contains("group.id");
  return client;
}

// The lines that declare an application, and those that only an application understands.

void take_topics(Parser& line, action::AddApplication& application) {
  application.input = line.topic();
  line.require("to");
  application.output = line.destination();
  if (line.declared.is(application.output, Role::service)) {
    throw InputError(application.output + " is a service; name a topic or a database");
  }
  line.declared.outputs.insert(application.output);
  if (line.declared.is(application.output, Role::database)) {
    application.database = std::exchange(application.output, "");
    if (application.role != Role::processor || !line.skip("and")) return;
    application.output = line.topic();
    line.declared.outputs.insert(application.output);
  }
  if (topics_fed_by(application.output, line.declared.flows).contains(application.input)) {
    throw InputError(
        fmt::format("a record would come back to {}, and go round for ever", application.input));
  }
  line.declared.flows.emplace(application.input, application.output);
}

template <Role role>
Action declare(Parser& line) {
  action::AddApplication application{role, line.new_client(role)};
  line.declared.clients.at(application.name).has_coordinator = role == Role::processor;
  if (role == Role::processor || role == Role::job) {
    take_topics(line, application);
  } else if (line.declared.partitions.contains(application.name)) {
    throw InputError(application.name + " is a topic's name");
  }
  if (role == Role::processor && line.skip("charging")) {
    application.service = line.client({Role::service});
  }
  if (!line.at_setting()) line.finish();
  application.settings = line.settings();
  application.settings = checked_settings(application);
  return application;
}

// Its command is not here, so that a script from a stranger can run nothing.
Action program(Parser& line) {
  if (line.declared.clients.contains(program_name)) {
    throw InputError("a script has only one program");
  }
  action::AddProgram added{
      static_cast<Role>(line.choose("the program's role", {"producer", "consumer", "processor"}))};
  (added.role == Role::producer ? added.output : added.input) = line.topic();
  if (added.role == Role::consumer && line.declared.partitions.contains(program_name)) {
    throw InputError("a consumer's work is called program, so no topic can have that name");
  }
  if (added.role == Role::processor) {
    line.require("to");
    added.output = line.topic();
  }
  if (added.input == added.output) {
    throw InputError("the program must read one topic and write another");
  }
  line.declared.program = added;
  line.declared.clients[program_name] = {Role::program, true};
  if (added.role == Role::producer) return added;
  line.declared.outputs.insert(added.role == Role::consumer ? program_name : added.output);
  return added;
}

Action checkpoint(Parser& line) { return action::StartCheckpoint{line.running_client(Role::job)}; }

std::vector<Point> points_of(Role role) {
  switch (role) {
    case Role::processor: return {Point::read, Point::halfway, Point::saved, Point::sent};
    case Role::program: return {Point::read, Point::committing, Point::committed};
    case Role::job: return {Point::pre_committed, Point::checkpointed};
    case Role::service: return {Point::charged};
    default: return {};
  }
}

Duration time_limit(Parser& line) {
  return line.skip("within") ? line.take_duration() : line_timeout;
}

Action fault_at_point(const action::NodeFault& fault, Parser& line) {
  const NodeName& name = fault.nodes.front().name;
  const auto client = line.declared.clients.find(name);
  if (fault.nodes.size() > 1 || client == line.declared.clients.end() ||
      points_of(client->second.role).empty()) {
    throw InputError("\"at\" follows the name of one processor, job or service");
  }
  if (client->second.state != NodeState::running) {
    throw InputError(name + " is not running at this point, so it would get nowhere");
  }
  const Role role = client->second.role;
  const std::vector<Point> points = points_of(role);
  std::vector<std::string> words;
  for (const Point point : points) words.push_back(point_word(point));
  const std::string what =
      fmt::format("a {}'s point ({})", role_word(role), fmt::join(words, ", "));

  action::FaultAtPoint at_point{fault.kind, name, points[line.choose(what, words)]};
  if (role != Role::job && !line.done() && !line.at("within")) {
    at_point.label = line.sent_label();
  }
  at_point.within = time_limit(line);
  client->second.state = fault.state_after(NodeState::running);
  return at_point;
}

// The lines that send records, let time pass, and speak to the class.

using Call = action::Transact::Call;

Action send(Parser& line) {
  const bool to_program = line.declared.program && line.at(program_name);
  action::Send send{line.live_client(to_program ? Role::program : Role::producer), line.topic()};
  if (to_program && (line.declared.program->role != Role::producer ||
                     line.declared.program->output != send.topic)) {
    throw InputError("the program is no producer of " + send.topic);
  }
  send.tombstone = !to_program && line.skip("none");
  if (!send.tombstone) send.labels = line.labels();
  for (const auto& [key, value] : line.settings()) {
    if (key == "every") {
      send.every = to_duration(value);
    } else if (to_program) {
      throw InputError("the program gets only values; the one option is every");
    } else if (key == "key") {
      send.key = value;
    } else if (key == "partition") {
      send.partition = line.to_partition(send.topic, value);
    } else if (key == "resends") {
      send.resends = static_cast<int>(to_number(key, value, 0, script_limits::resends));
    } else {
      throw InputError("send has no option " + in_quotes(key) + did_you_mean(key, send_options));
    }
  }
  if (send.tombstone && !send.key) {
    throw InputError(R"("none" sends a tombstone, which needs a key; a label "none" needs quotes)");
  }
  if (send.tombstone) send.labels = {label_of(RecordView{*send.key})};
  line.declared.size.records += std::ssize(send.labels);
  line.declared.size.time += send.every * std::ssize(send.labels);
  return send;
}

template <bool close>
Action flush(Parser& line) {
  const NodeName producer = line.running_client(Role::producer);
  if (close) line.declared.clients.at(producer).state = NodeState::down;
  return action::Flush{producer, close};
}

template <Call call>
Action transact(Parser& line) {
  const NodeName name = line.running_client(Role::producer);
  if (!line.declared.clients.at(name).has_coordinator) {
    throw InputError(name + " has no transactions; give it a transactional.id");
  }
  return action::Transact{call, name, !line.skip("&")};
}

Action wait(Parser& line) {
  if (!line.at_digit()) {
    line.choose("a duration or \"until\"", {"until"});
    return action::WaitUntil{line.condition(), time_limit(line)};
  }
  const action::Wait wait{line.take_duration()};
  line.declared.size.time += wait.duration;
  return wait;
}

std::string variant_named(Parser& line) {
  if (line.declared.live || !line.skip("in")) return "";
  line.mentions.push_back({Mention::Of::variant, line.take("a variant's name").text});
  return line.mentions.back().name;
}

Action settle(Parser& line) {
  for (auto& [name, client] : line.declared.clients) {
    if (client.state == NodeState::paused) client.state = NodeState::running;
  }
  return action::Settle{};
}

Action say(Parser& line) { return action::Say{line.caption()}; }
Action note(Parser& line) { return action::Note{variant_named(line), line.caption()}; }
Action ask(Parser& line) { return action::Ask{line.caption(), line.question()}; }
Action expect(Parser& line) { return action::Expect{variant_named(line), line.condition()}; }

// The lines that break things.

using Kind = action::NodeFault::Kind;
using FrameAction = MessageFault::Action;

template <Kind kind>
Action node_fault(Parser& line) {
  action::NodeFault fault{kind, line.nodes()};
  if ((kind == Kind::crash || kind == Kind::pause) && line.skip("at")) {
    return fault_at_point(fault, line);
  }
  for (const NodeRef& node : fault.nodes) {
    const bool server =
        node.name.empty() || node.name == controller_name || broker_named(node.name).known();
    if (server || kind == Kind::isolate) continue;
    if (kind == Kind::sync) throw InputError(node.name + " is a client, and has nothing to sync");
    const auto client = line.declared.clients.find(node.name);
    if (client == line.declared.clients.end()) {
      throw InputError(in_quotes(node.name) +
                       " is not a broker or a client started here; another program's client can "
                       "only be reached through the network, as with \"isolate\"");
    }
    client->second.state = fault.state_after(client->second.state);
  }
  return fault;
}

Action cut(Parser& line) {
  action::Cut cut{line.nodes()};
  line.require("from");
  cut.those = line.nodes();
  return cut;
}

Action delay(Parser& line) {
  const NodeRef from = line.node();
  line.require("to");
  return action::Delay{from, line.node(), line.take_duration()};
}

template <FrameAction what>
Action message_fault(Parser& line) {
  action::Arm arm{{what}};
  MessageFault& fault = arm.fault;
  if (what != FrameAction::hold && line.at_number()) {
    fault.count = line.take_number("the number of frames", 1, INT32_MAX);
  }
  fault.api_key = line.api();
  if (what == FrameAction::reject) {
    if (!can_reject(fault.api_key)) {
      throw InputError("requests of this API cannot be rejected; try \"drop\"");
    }
    line.require("request");
  } else if (line.choose(R"("request" or "response")", {"request", "response"}) == 1) {
    fault.direction = Direction::response;
  }
  const bool from_first = line.skip("from");
  if (from_first) arm.from = line.node();
  if (line.skip("to")) arm.to = line.node();
  if (!from_first && line.skip("from")) arm.from = line.node();
  if (arm.from.name == controller_name || arm.to.name == controller_name) {
    throw InputError("message faults never match the controller's traffic; try \"cut\"");
  }
  if (what == FrameAction::reject) {
    line.require("with");
    fault.error = line.error();
    if (fault.error == ErrorCode::none) throw InputError("a rejection needs an error, not NONE");
  }
  return arm;
}

Action poison(Parser& line) {
  return action::Poison{line.client({Role::processor}), line.sent_labels()};
}

Action heal(Parser& /*line*/) { return action::Heal{}; }

Action release(Parser& line) {
  return line.done() ? action::Release{} : action::Release{line.api()};
}

}  // namespace

NodeState action::NodeFault::state_after(NodeState before) const {
  switch (kind) {
    case Kind::crash:
    case Kind::power_off: return NodeState::down;
    case Kind::stop: return before == NodeState::running ? NodeState::down : before;
    case Kind::start: return before == NodeState::down ? NodeState::running : before;
    case Kind::pause: return before == NodeState::running ? NodeState::paused : before;
    case Kind::resume: return before == NodeState::paused ? NodeState::running : before;
    case Kind::sync:
    case Kind::isolate: break;
  }
  return before;
}

const ScriptCommands& script_commands() {
  using enum Purpose;
  using enum Reach;
  static const ScriptCommands table{
      {"title", "\"TEXT\"", "The lesson's question.", heading, files, title},
      {"seed", "N", "The default for --seed.", heading, files, seed},
      {"variant", "NAME [WHO:]KEY=VALUE...", "The same script under other settings.", heading,
       files, variant},
      {"brokers", "N [KEY=VALUE]...", "Start the controller and brokers 1 to N.", setup, files,
       brokers},
      {"topic", "NAME [partitions=N] [replicas=1,2,3 | replication.factor=N] [KEY=VALUE]...",
       "Create a topic.", setup, in_turn, topic},
      {"partitions", "TOPIC N", "Add partitions to a topic, so that it has N.", work, in_turn,
       partitions},
      {"producer", "NAME [KEY=VALUE]...", "Start a producer.", setup, in_turn,
       client<Role::producer>},
      {"consumer", "NAME TOPIC [KEY=VALUE]...", "Start a consumer, which polls by itself.", setup,
       in_turn, client<Role::consumer>},

      {"processor", "NAME TOPIC to TOPIC|DATABASE [and TOPIC] [charging SERVICE] [KEY=VALUE]...",
       "Start an application that reads a record, writes one, and commits.", setup, in_turn,
       declare<Role::processor>},
      {"job", "NAME TOPIC to TOPIC|DATABASE [KEY=VALUE]...",
       "Start a job that commits its output at checkpoints.", setup, in_turn, declare<Role::job>},
      {"service", "NAME [dedupe=together|apart]", "Start a payment service.", setup, in_turn,
       declare<Role::service>},
      {"database", "NAME [upsert=false|true]", "Create a database, for a processor or a job.",
       setup, in_turn, declare<Role::database>},
      {"program", "producer TOPIC | consumer TOPIC | processor TOPIC to TOPIC",
       "Your own program, whose command follows -- on the command line.", setup, files, program},
      {"checkpoint", "JOB", "Start a checkpoint, and go on at once.", work, at_once, checkpoint},

      {"send", "PRODUCER TOPIC LABEL...|none [key=K] [partition=N] [every=DURATION] [resends=N]",
       "Hand records to a producer, and go on at once.", work, at_once, send},
      {"flush", "PRODUCER", "Wait until each of its records has an outcome.", work, in_turn,
       flush<false>},
      {"close", "PRODUCER", "Flush a producer, and end it.", work, in_turn, flush<true>},
      {"begin", "PRODUCER [&]", "Open a transaction.", work, in_turn, transact<Call::begin>},
      {"commit", "PRODUCER [&]", "Commit it, and without & wait for the outcome.", work, in_turn,
       transact<Call::commit>},
      {"abort", "PRODUCER [&]", "Abort it, likewise.", work, in_turn, transact<Call::abort>},
      {"wait", "DURATION | until CONDITION [within DURATION]", "Let time pass.", waiting, in_turn,
       wait},
      {"settle", "", "Heal, resume, release, and wait until the cluster has settled.", repair,
       in_turn, settle},
      {"say", "\"TEXT\"", "A caption about what the script does.", caption, at_once, say},
      {"note", "[in VARIANT] \"TEXT\"", "A caption about an outcome.", caption, files, note},
      {"ask", "\"TEXT\" QUESTION", "A prediction, answered at the end.", caption, files, ask},
      {"expect", "[in VARIANT] CONDITION", "Check a condition now.", expectation, at_once, expect},

      {"crash", "NODE... | APPLICATION at POINT [LABEL] [within DURATION]",
       "kill -9: memory is gone, written files survive.", fault, at_once, node_fault<Kind::crash>},
      {"power-off", "NODE...", "A crash that also loses every byte not synced. Simulator only.",
       fault, simulator, node_fault<Kind::power_off>},
      {"sync", "NODE...", "The operating system writes its cache back. Simulator only.", repair,
       simulator, node_fault<Kind::sync>},
      {"stop", "NODE...", "Controlled shutdown, waiting for the exit.", fault, in_turn,
       node_fault<Kind::stop>},
      {"start", "NODE...", "Start again from disk, without waiting.", repair, at_once,
       node_fault<Kind::start>},
      {"pause", "NODE... | APPLICATION at POINT [LABEL] [within DURATION]",
       "Freeze, as in a long garbage collection.", fault, at_once, node_fault<Kind::pause>},
      {"resume", "NODE...", "Go on after a pause.", repair, at_once, node_fault<Kind::resume>},
      {"cut", "NODE... from NODE...", "Silence between two sets of nodes, both ways.", fault,
       at_once, cut},
      {"isolate", "NODE...", "Silence between a node and all others.", fault, at_once,
       node_fault<Kind::isolate>},
      {"delay", "NODE to NODE DURATION", "Latency, one way.", fault, at_once, delay},
      {"poison", "PROCESSOR LABEL...", "The processor can never handle these records.", fault,
       at_once, poison},
      {"heal", "", "End all cuts, isolations and delays.", repair, at_once, heal},
      {"drop", "[N] API request|response [from NODE] [to NODE]",
       "Swallow the next matching frame, and reset its connection.", fault, at_once,
       message_fault<FrameAction::drop>},
      {"hold", "API request|response [from NODE] [to NODE]",
       "Make the next matching frame wait, with all behind it.", fault, at_once,
       message_fault<FrameAction::hold>},
      {"release", "[API]", "Let held frames go.", repair, at_once, release},
      {"reject", "[N] API request [from NODE] [to NODE] with ERROR",
       "Answer the next matching request with an error, without its reaching the broker.", fault,
       at_once, message_fault<FrameAction::reject>},
  };
  return table;
}

const ScriptCommand* command_named(std::string_view word) {
  const auto found = std::ranges::find(script_commands(), word, &ScriptCommand::word);
  return found != script_commands().end() ? &*found : nullptr;
}

}  // namespace minikafka
