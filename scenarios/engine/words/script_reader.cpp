#include "scenarios/engine/words/script_reader.h"

#include "scenarios/engine/words/commands.h"

namespace minikafka {
namespace {

// (1)
const ScriptCommand& take_command(Parser& line) {
  const std::string word = line.take("a command").text;
  const Reach narrowest = line.declared.live ? Reach::in_turn : Reach::simulator;
  const ScriptCommand* command = command_named(lower_case(word));
  if (command == nullptr) {
    const auto usable =
        filtered(script_commands(), [&](auto& each) { return each.reach <= narrowest; });
    require_name(transformed(usable, &ScriptCommand::word), word, "command");  // This throws.
  }
  refuse_if(command->reach > narrowest,
            in_quotes(word) + " belongs in a file, not on a live cluster");
  const bool may_come_first =
      command->purpose == Purpose::heading || command->word == "brokers" || command->word == "say";
  if (line.declared.brokers > 0 || may_come_first) return *command;
  throw InputError(in_quotes(word) + " needs a cluster; put a line such as \"brokers 3\" first");
}

// (2)
Action take_action(const ScriptCommand& command, Parser& line) try {
  Action action = command.parse(line);
  line.finish();
  return action;
} catch (const InputError& mistake) {
  throw InputError(fmt::format("{}\nusage: {} {}", mistake.what(), command.word, command.usage));
}

// (3)
void require_within_limits(const Declarations& declared) {
  const auto limit = [](std::int64_t found, std::int64_t most, std::string_view noun) {
    refuse_if(found > most, "this is past the limit of {} {} for a script", most, noun);
  };
  const Declarations::Size& size = declared.size;
  limit(size.partitions, script_limits::partitions, "partitions");
  limit(std::ssize(declared.clients), script_limits::clients, "clients");
  limit(std::ssize(declared.variants), script_limits::variants, "variants");
  limit(size.records, script_limits::records, "records");
  limit(size.padded_bytes, script_limits::padded_bytes, "bytes in records with a size");
  limit(size.labels, script_limits::labels, "labels");
  limit((size.time + 1min - 1us) / 1min, script_limits::time / 1min, "minutes of waiting");
}

void require_to_exist(const Mention& mention, const auto& sent, const Declarations& declared) {
  const auto& [of, name] = mention;
  if (of == Mention::Of::variant) return require_name(names_of(declared.variants), name, "variant");
  if (sent.contains(name)) return;
  if (of == Mention::Of::label_or_client && declared.clients.contains(name)) return;
  const Labels some(sent.begin(), std::ranges::next(sent.begin(), 1000, sent.end()));
  throw InputError("no line sends " + in_quotes(name) + did_you_mean(name, some));
}

}  // namespace

const ScriptCommands& script_commands() {
  static const ScriptCommands table =
      flattened(std::array{setup_words(), work_words(), fault_words()}, std::identity());
  return table;
}

std::optional<Line> ScriptReader::read(std::string_view text, int number) {
  // A live cluster goes on after a mistake, so its line is tried on a copy. It has no end either,
  // so only each line has a limit.
  std::optional<Declarations> copy;
  if (declared_.live) copy.emplace(declared_).size = {};
  Parser parser(text, copy ? *copy : declared_);
  if (parser.done()) return std::nullopt;

  const ScriptCommand& command = take_command(parser);
  Action action = take_action(command, parser);
  require_within_limits(parser.declared);
  if (copy) declared_ = *copy;
  mentions[number] = std::move(parser.mentions);
  return Line{number,          text_of(parser.all()), std::move(action),
              command.purpose, command.reach,         parser.all()};
}

Texts ScriptReader::vocabulary() const {
  Texts words = split(
      "controller leader coordinator of from to at with request response until within is has "
      "not none in on and charging",
      ' ');
  for (const auto& more : {condition_words(), enum_words<Point>(), api_words(),
                           keys_of(declared_.partitions), keys_of(declared_.clients)}) {
    add_all(words, more);
  }
  return words;
}

void require_script_size(const std::string& name, std::string_view text) {
  refuse_if(std::ssize(text) > script_limits::file_bytes,
            "{}: this is past the limit of {} MiB for a script", name,
            script_limits::file_bytes >> 20);
}

Script parse_script(std::string_view text, const std::string& name) {
  require_script_size(name, text);
  Script script{name};
  ScriptReader reader;
  const Declarations& declared = reader.declared();
  int number = 0;
  try {
    while (!text.empty()) {
      std::optional<Line> line = reader.read(take_line(text), ++number);
      if (line) script.lines.push_back(std::move(*line));
    }
    number = std::max(number, 1);
    refuse_if(declared.brokers == 0,
              "the script starts no cluster; it needs a line such as \"brokers 3\"");

    script.title = declared.title;
    script.seed = declared.seed.value_or(script.seed);
    script.variants = declared.variants;

    const auto sent = labels_sent(script);
    for (const Line& line : script.lines) {
      number = line.number;
      for (const Mention& each : reader.mentions[number]) require_to_exist(each, sent, declared);
      if (const auto* variant = line.as<action::Variant>()) {
        std::vector<Line> setup;
        std::ranges::copy_if(script.lines, std::back_inserter(setup), &Line::is_setup);
        apply_overrides(setup, variant->overrides);
      }
    }
  } catch (const InputError& mistake) {
    throw ScriptMistake(name, number, mistake.what());
  }
  return script;
}

}  // namespace minikafka
