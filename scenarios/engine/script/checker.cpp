#include "scenarios/engine/script/checker.h"

#include <fmt/format.h>

#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/script/commands.h"
#include "scenarios/engine/script/script_limits.h"

namespace minikafka {
namespace {

using ClientState = Cast::Client::State;
using Kind = action::NodeFault::Kind;

const ScriptCommand& take_command(Parser& line) {
  const std::string word = line.take("a command").text;
  std::vector<std::string> words;
  for (const ScriptCommand& command : script_commands()) {
    const bool usable = !line.cast.live || command.where == ScriptCommand::Where::anywhere;
    if (usable) words.push_back(command.word);
    if (command.word != lower_case(word)) continue;
    if (!usable) throw InputError(in_quotes(word) + " belongs in a file, not on a live cluster");
    if (line.cast.brokers == 0 &&
        !contains(split("title seed variant brokers say", ' '), command.word)) {
      throw InputError(in_quotes(word) +
                       " needs a cluster; put a line such as \"brokers 3\" first");
    }
    return command;
  }
  throw InputError("there is no command " + in_quotes(word) + did_you_mean(word, words));
}

std::int64_t labels_in(const Condition& condition) {
  const auto* records = std::get_if<RecordsAre>(&condition.claim);
  return std::ssize(records != nullptr ? records->labels
                                       : std::get<Comparison>(condition.claim).values);
}

ClientState state_after(Kind kind, ClientState before) {
  switch (kind) {
    case Kind::crash:
    case Kind::power_off: return ClientState::down;
    case Kind::stop: return before == ClientState::running ? ClientState::down : before;
    case Kind::start: return before == ClientState::down ? ClientState::running : before;
    case Kind::pause: return before == ClientState::running ? ClientState::paused : before;
    case Kind::resume: return before == ClientState::paused ? ClientState::running : before;
    default: return before;
  }
}

bool needs_simulator(const Line& line) {
  const auto* fault = line.as<action::NodeFault>();
  return fault != nullptr && (fault->kind == Kind::power_off || fault->kind == Kind::sync);
}

}  // namespace

const ScriptCommands& script_commands() {
  static const ScriptCommands all = [] {
    ScriptCommands commands;
    for (const ScriptCommands& some :
         {setup_commands(), application_commands(), action_commands(), fault_commands()}) {
      commands.insert(commands.end(), some.begin(), some.end());
    }
    return commands;
  }();
  return all;
}

std::optional<Line> Checker::check(std::string_view text, int number) {
  Parser parser(text, cast_);
  if (parser.done()) return std::nullopt;
  const ScriptCommand& command = take_command(parser);
  Line line{number};
  try {
    line.action = command.parse(parser);
    parser.finish();
  } catch (const InputError& mistake) {
    throw InputError(fmt::format("{}\nusage: {} {}", mistake.what(), command.word, command.usage));
  }
  line.text = parser.text_so_far();
  count(line);
  remember(line);
  return line;
}

void Checker::count(const Line& line) {
  Size size = cast_.live ? Size{.clients = size_.clients} : size_;  // A live cluster has no end.
  if (const auto* topic = line.as<action::CreateTopic>()) {
    size.partitions += topic->partitions.value_or(cast_.default_partitions);
  }
  if (line.as<action::AddClient>() != nullptr || line.as<action::AddApplication>() != nullptr) {
    ++size.clients;
  }
  if (line.as<action::Variant>() != nullptr) ++size.variants;
  if (const auto* wait = line.as<action::Wait>()) size.time += wait->duration;
  if (const auto* wait = line.as<action::WaitUntil>()) size.labels += labels_in(wait->condition);
  if (const auto* expect = line.as<action::Expect>()) size.labels += labels_in(expect->condition);
  if (const auto* send = line.as<action::Send>()) {
    size.records += std::ssize(send->labels);
    size.labels += std::ssize(send->labels);
    size.time += send->every * std::ssize(send->labels);
  }

  const auto limit = [](std::int64_t found, std::int64_t most, std::string_view noun) {
    if (found <= most) return;
    throw InputError(fmt::format("this is past the limit of {} {} for a script", most, noun));
  };
  limit(size.partitions, script_limits::partitions, "partitions");
  limit(size.clients, script_limits::clients, "clients");
  limit(size.variants, script_limits::variants, "variants");
  limit(size.records, script_limits::records, "records");
  limit(size.labels, script_limits::labels, "labels");
  limit((size.time + 1min - 1us) / 1min, script_limits::time / 1min, "minutes of waiting");
  size_ = size;
}

void Checker::remember(const Line& line) {
  if (const auto* launch = line.as<action::Launch>()) {
    cast_.brokers = launch->brokers;
    cast_.default_partitions = launch->default_partitions();
  } else if (const auto* topic = line.as<action::CreateTopic>()) {
    cast_.partitions[topic->name] = topic->partitions.value_or(cast_.default_partitions);
  } else if (const auto* client = line.as<action::AddClient>()) {
    cast_.clients[client->name] = {
        client->kind == Scope::producer ? Role::producer : Role::consumer,
        client->settings.contains("transactional.id") || client->settings.contains("group.id")};
  } else if (const auto* application = line.as<action::AddApplication>()) {
    cast_.clients[application->name] = {application->role, application->role == Role::processor};
    if (application->role == Role::service) return;
    cast_.inputs.insert(application->input);
    cast_.outputs.insert(application->output);
  } else if (const auto* strike = line.as<action::StrikeAt>()) {
    ClientState& state = cast_.clients.at(strike->application).state;
    state = state_after(strike->kind, state);
  } else if (const auto* flush = line.as<action::Flush>(); flush != nullptr && flush->close) {
    cast_.clients.at(flush->producer).state = ClientState::down;
  } else if (line.as<action::Settle>() != nullptr) {
    for (auto& [name, each] : cast_.clients) each.state = state_after(Kind::resume, each.state);
  } else if (const auto* fault = line.as<action::NodeFault>()) {
    for (const NodeRef& node : fault->nodes) {
      const auto found = cast_.clients.find(node.name);
      if (found == cast_.clients.end()) continue;
      found->second.state = state_after(fault->kind, found->second.state);
    }
  }
}

std::vector<std::string> Checker::vocabulary() const {
  std::vector<std::string> words = split(
      "controller leader coordinator of from to at with request response until within is has "
      "not none in on charging",
      ' ');
  for (const auto& more : {condition_words(), point_words(), api_words(), keys_of(cast_.partitions),
                           keys_of(cast_.clients)}) {
    words.insert(words.end(), more.begin(), more.end());
  }
  return words;
}

const Line* first_simulator_line(const Script& script) {
  const auto found = std::ranges::find_if(script.lines, needs_simulator);
  return found == script.lines.end() ? nullptr : &*found;
}

}  // namespace minikafka
