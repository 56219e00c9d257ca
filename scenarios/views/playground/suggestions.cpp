// What may come next in a script, for an editor.
#include "scenarios/views/playground/playground.h"

#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/words/commands.h"
#include "scenarios/engine/words/script_reader.h"

namespace minikafka::playground {
namespace {

using Suggestions = std::vector<Suggestion>;

struct Reading {
  bool fits = false;
  std::any facts;  // If the line could end here.
};

Reading read(const ScriptCommand& command, const std::string& line,
             const ScriptReader& reader) try {
  Declarations declared = reader.declared();
  Parser parser(line, declared);
  parser.take("the command");
  const Action action = command.parse(parser);
  parser.finish();
  return {true, action.facts};
} catch (const UnfinishedLine&) {
  return {true};
} catch (const InputError&) {
  return {};
}

Suggestions words_after(const ScriptCommand& command, const std::string& line,
                        const ScriptReader& reader) {
  // Where any word would do, the user is making up a name or a label.
  if (read(command, line + "unheard-of", reader).fits) return {};
  std::set<std::string> words;
  for (const std::string& word : reader.vocabulary()) words.insert(word);
  for (const ErrorInfo& error : known_errors()) words.emplace(error.name);
  Suggestions found;
  for (const std::string& word : words) {
    if (read(command, line + word, reader).fits) found.push_back({word});
  }
  return found;
}

// The settings that a line of this kind takes.
Texts keys_for(const std::any& facts) {
  if (facts.type() == typeid(action::Launch)) return setting_names(Scope::broker);
  if (facts.type() == typeid(action::CreateTopic)) return setting_names(Scope::topic);
  if (const auto* client = std::any_cast<action::AddClient>(&facts)) return setting_names(*client);
  return facts.type() == typeid(action::Send) ? send_options : Texts();
}

const Setting* setting_called(std::string_view key, const std::any& facts) {
  // A topic's compression.type is not a producer's.
  const bool stored =
      facts.type() == typeid(action::Launch) || facts.type() == typeid(action::CreateTopic);
  for (const Scope scope : all_scopes) {
    const Setting* setting = find_setting(scope, key);
    const bool of_cluster = scope == Scope::broker || scope == Scope::topic;
    if (setting != nullptr && stored == of_cluster) return setting;
  }
  const auto& all = all_settings();
  return find_by(all, &Setting::name, key);
}

Suggestion describe(const std::string& key, const Setting* setting) {
  if (setting == nullptr) return {key + "=", join(option_choices(key), "|")};
  return {key + "=", std::string(setting->default_value), std::string(setting->help)};
}

Suggestions values_of(std::string_view key, const Setting* setting) {
  const std::string_view by_default = setting != nullptr ? setting->default_value : "";
  Texts values = option_choices(key);
  if (setting != nullptr) values = split(setting->values.choices, '|');
  if (values.empty()) values = split(by_default, '|');
  return transformed(values, [&](const std::string& value) {
    return Suggestion{value, value == by_default ? "default" : ""};
  });
}

}  // namespace

Suggestions suggestions_after(std::string_view text) {
  const std::size_t line_start = text.find_last_of("\r\n") + 1;
  std::string line(text.substr(line_start));
  ScriptReader reader;
  Texts keys_in_script;
  for (text = text.substr(0, line_start); !text.empty();) {
    try {
      const std::optional<Line> earlier = reader.read(take_line(text));
      if (!earlier || !earlier->is_setup()) continue;
      for (const std::string& key : keys_for(earlier->action.facts)) add_once(keys_in_script, key);
    } catch (const InputError&) {
      continue;  // A mistake further up is no reason to stop helping.
    }
  }

  const auto suggest = [](const auto& each) {
    return Suggestion{each.word, each.usage, each.help};
  };
  if (trim(line).empty()) return transformed(script_commands(), suggest);
  if (contains(line, '#') || std::ranges::count(line, '"') % 2 == 1) return {};
  std::ranges::replace(line, '\t', ' ');
  const ScriptCommand* command = command_named(lower_case(split(line, ' ').front()));
  if (command == nullptr) return {};
  if (line.ends_with('=')) {
    line.pop_back();
    const std::string key = line.substr(line.find_last_of(" :") + 1);
    line.erase(line.rfind(' ') + 1);
    return values_of(key, setting_called(key, read(*command, line, reader).facts));
  }

  // Some lines are not whole until they have a setting.
  std::any facts = read(*command, line, reader).facts;
  if (!facts.has_value()) facts = read(*command, line + "key=k", reader).facts;
  Suggestions found = words_after(*command, line, reader);
  const bool is_variant = facts.type() == typeid(action::Variant);
  for (const std::string& key : is_variant ? keys_in_script : keys_for(facts)) {
    found.push_back(describe(key, setting_called(key, facts)));
  }
  return found;
}

}  // namespace minikafka::playground
