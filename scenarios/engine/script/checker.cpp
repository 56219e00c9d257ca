#include "scenarios/engine/script/checker.h"

#include <fmt/format.h>

#include <unordered_set>

#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/script/commands.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/script.h"

namespace minikafka {
namespace {

using Kind = action::NodeFault::Kind;

const ScriptCommand& take_command(Parser& line) {
  const std::string word = line.take("a command").text;
  const std::string wanted = lower_case(word);
  const auto usable = [&](const ScriptCommand& command) {
    return !line.declared.live || command.where == ScriptCommand::Where::anywhere;
  };
  for (const ScriptCommand& command : script_commands()) {
    if (command.word != wanted) continue;
    if (!usable(command)) {
      throw InputError(in_quotes(word) + " belongs in a file, not on a live cluster");
    }
    if (line.declared.brokers == 0 &&
        !contains(split("title seed variant brokers say", ' '), command.word)) {
      throw InputError(in_quotes(word) +
                       " needs a cluster; put a line such as \"brokers 3\" first");
    }
    return command;
  }
  std::vector<std::string> words;
  for (const ScriptCommand& command : script_commands()) {
    if (usable(command)) words.push_back(command.word);
  }
  throw InputError("there is no command " + in_quotes(word) + did_you_mean(word, words));
}

std::int64_t labels_in(const Condition& condition) {
  const auto* records = std::get_if<RecordsAre>(&condition);
  return std::ssize(records != nullptr ? records->labels : std::get<AnswerIs>(condition).values);
}

NodeState state_after(Kind kind, NodeState before) {
  switch (kind) {
    case Kind::crash:
    case Kind::power_off: return NodeState::down;
    case Kind::stop: return before == NodeState::running ? NodeState::down : before;
    case Kind::start: return before == NodeState::down ? NodeState::running : before;
    case Kind::pause: return before == NodeState::running ? NodeState::paused : before;
    case Kind::resume: return before == NodeState::paused ? NodeState::running : before;
    default: return before;
  }
}

bool needs_simulator(const Line& line) {
  const auto* fault = line.as<action::NodeFault>();
  return fault != nullptr && (fault->kind == Kind::power_off || fault->kind == Kind::sync);
}

}  // namespace

std::optional<Line> Checker::check(std::string_view text, int number) {
  Parser parser(text, declared_);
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

// Adds the line to the size of the script, unless that would pass a limit.
void Checker::count(const Line& line) {
  Size size =
      declared_.live ? Size{.clients = size_.clients} : size_;  // A live cluster has no end.
  if (const auto* topic = line.as<action::CreateTopic>()) {
    size.partitions += topic->partitions.value_or(declared_.default_partitions);
  }
  if (line.as<action::AddClient>() != nullptr || line.as<action::AddApplication>() != nullptr) {
    ++size.clients;
  }
  if (const auto* more = line.as<action::AddPartitions>()) {
    size.partitions += more->total - (declared_.live ? 0 : declared_.partitions.at(more->topic));
  }
  if (const auto* poison = line.as<action::Poison>()) size.labels += std::ssize(poison->labels);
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

// What later lines may name, and which clients they will find down or paused.
void Checker::remember(const Line& line) {
  if (const auto* launch = line.as<action::Launch>()) {
    declared_.brokers = launch->brokers;
    declared_.default_partitions = launch->default_partitions();
  } else if (const auto* topic = line.as<action::CreateTopic>()) {
    declared_.partitions[topic->name] = topic->partitions.value_or(declared_.default_partitions);
  } else if (const auto* more = line.as<action::AddPartitions>()) {
    declared_.partitions[more->topic] = more->total;
  } else if (const auto* client = line.as<action::AddClient>()) {
    declared_.clients[client->name] = {
        client->kind == Scope::producer ? Role::producer : Role::consumer,
        client->settings.contains("transactional.id") || client->settings.contains("group.id")};
  } else if (const auto* application = line.as<action::AddApplication>()) {
    declared_.clients[application->name] = {application->role,
                                            application->role == Role::processor};
    declared_.outputs.insert({application->output, application->database});
    declared_.outputs.erase("");
    if (!application->output.empty()) {
      declared_.flows.emplace(application->input, application->output);
    }
  } else if (const auto* added = line.as<action::AddProgram>()) {
    declared_.program = *added;
    declared_.clients[program_name] = {Role::program, true};
    if (added->input.empty()) return;
    declared_.outputs.insert(added->output.empty() ? program_name : added->output);
  } else if (const auto* at_point = line.as<action::FaultAtPoint>()) {
    NodeState& state = declared_.clients.at(at_point->application).state;
    state = state_after(at_point->kind, state);
  } else if (const auto* flush = line.as<action::Flush>(); flush != nullptr && flush->close) {
    declared_.clients.at(flush->producer).state = NodeState::down;
  } else if (line.as<action::Settle>() != nullptr) {
    for (auto& [name, each] : declared_.clients) each.state = state_after(Kind::resume, each.state);
  } else if (const auto* fault = line.as<action::NodeFault>()) {
    for (const NodeRef& node : fault->nodes) {
      const auto found = declared_.clients.find(node.name);
      if (found == declared_.clients.end()) continue;
      found->second.state = state_after(fault->kind, found->second.state);
    }
  }
}

std::vector<std::string> Checker::vocabulary() const {
  std::vector<std::string> words = split(
      "controller leader coordinator of from to at with request response until within is has "
      "not none in on and charging",
      ' ');
  for (const auto& more : {condition_words(), point_words(), api_words(),
                           keys_of(declared_.partitions), keys_of(declared_.clients)}) {
    words.insert(words.end(), more.begin(), more.end());
  }
  return words;
}

const Line* first_simulator_line(const Script& script) {
  const auto found = std::ranges::find_if(script.lines, needs_simulator);
  return found == script.lines.end() ? nullptr : &*found;
}

namespace {

// The rest reads a whole file, and checks what no single line can show.

// A line may name a label or a variant that a later line brings in, but not one that none does.
class References {
 public:
  References(const Script& script, const Declarations& declared) : declared_(declared) {
    for (const action::Variant& variant : script.variants) variants_.push_back(variant.name);
    for (const Line& line : script.lines) {
      if (line.as<action::Send>() == nullptr) continue;
      const Labels& labels = line.as<action::Send>()->labels;
      sent_.insert(labels.begin(), labels.end());
      if (suggestions_.size() < 1000) {
        suggestions_.insert(suggestions_.end(), labels.begin(), labels.end());
      }
    }
  }

  void check(const Line& line) const {
    if (const auto* expect = line.as<action::Expect>()) {
      check_variant(expect->variant);
      check(expect->condition);
    }
    if (const auto* note = line.as<action::Note>()) check_variant(note->variant);
    if (const auto* wait = line.as<action::WaitUntil>()) check(wait->condition);
    if (const auto* at_point = line.as<action::FaultAtPoint>();
        at_point != nullptr && !at_point->label.empty()) {
      check_label(at_point->label);
    }
    if (const auto* ask = line.as<action::Ask>()) check(ask->question);
    if (const auto* poison = line.as<action::Poison>()) {
      for (const std::string& label : poison->labels) check_label(label);
    }
  }

 private:
  void check(const Condition& condition) const {
    if (const auto* comparison = std::get_if<AnswerIs>(&condition)) {
      return check(comparison->question);
    }
    for (const auto& label : std::get<RecordsAre>(condition).labels) check_label(label);
  }

  void check(const Question& question) const {
    using enum Question::About;
    if (question.about == error && declared_.clients.contains(question.name)) return;
    if (question.about == fate || question.about == error || question.about == offset) {
      check_label(question.name);
    }
  }

  void check_label(const std::string& label) const {
    if (sent_.contains(label)) return;
    throw InputError("no line sends " + in_quotes(label) + did_you_mean(label, suggestions_));
  }

  void check_variant(const std::string& name) const {
    if (name.empty() || contains(variants_, name)) return;
    throw InputError("there is no variant " + in_quotes(name) + did_you_mean(name, variants_));
  }

  const Declarations& declared_;
  std::vector<std::string> variants_;
  std::unordered_set<std::string_view> sent_;
  Labels suggestions_;
};

void add(Script& script, Line line) {
  if (const auto* title = line.as<action::Title>()) {
    if (!script.title.empty()) throw InputError("a script has only one title");
    script.title = title->text;
  } else if (const auto* seed = line.as<action::Seed>()) {
    script.seed = seed->value;
  } else if (const auto* variant = line.as<action::Variant>()) {
    if (std::ranges::count(script.variants, variant->name, &action::Variant::name) > 0) {
      throw InputError("an earlier line declares the variant " + variant->name);
    }
    script.variants.push_back(*variant);
  }
  script.lines.push_back(std::move(line));
}

}  // namespace

Script parse_script(std::string_view text, const std::string& name) {
  if (std::ssize(text) > script_limits::file_bytes) {
    throw InputError(fmt::format("{}: this is past the limit of {} MiB for a script", name,
                                 script_limits::file_bytes >> 20));
  }
  Script script{name};
  Checker checker;
  int number = 0;
  try {
    while (!text.empty()) {
      ++number;
      if (auto line = checker.check(take_line(text), number)) add(script, std::move(*line));
    }
    number = std::max(number, 1);
    if (checker.declared().brokers == 0) {
      throw InputError("the script starts no cluster; it needs a line such as \"brokers 3\"");
    }

    std::vector<Line> setup;
    std::ranges::copy_if(script.lines, std::back_inserter(setup), &Line::is_setup);
    const References references(script, checker.declared());
    for (const Line& line : script.lines) {
      number = line.number;
      references.check(line);
      if (const auto* variant = line.as<action::Variant>()) {
        std::vector<Line> changed = setup;
        apply_overrides(changed, variant->overrides);
      }
    }
  } catch (const InputError& mistake) {
    throw ScriptMistake(name, number, mistake.what());
  }
  return script;
}

}  // namespace minikafka
