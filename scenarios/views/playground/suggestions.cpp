#include "scenarios/views/playground/suggestions.h"

#include "common/base/text.h"
#include "scenarios/engine/script/commands.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/script_reader.h"

namespace minikafka::playground {
namespace {

using Suggestions = std::vector<Suggestion>;

struct Reading {
  bool fits = false;
  std::optional<Action> action;  // If the line could end here.
};

Reading read(const ScriptCommand& command, const std::string& line, const ScriptReader& reader) {
  try {
    Declarations declared = reader.declared();
    Parser parser(line, declared);
    parser.take("the command");
    Action action = command.parse(parser);
    parser.finish();
    return {true, std::move(action)};
  } catch (const UnfinishedLine&) {
    return {true};
  } catch (const InputError&) {
    return {};
  }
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
std::vector<std::string> keys_for(const Action& action) {
  if (std::holds_alternative<action::Launch>(action)) return setting_names(Scope::broker);
  if (std::holds_alternative<action::CreateTopic>(action)) return setting_names(Scope::topic);
  if (const auto* client = std::get_if<action::AddClient>(&action)) {
    return setting_names(client->kind);
  }
  if (const auto* application = std::get_if<action::AddApplication>(&action)) {
    return setting_names(*application);
  }
  if (std::holds_alternative<action::Send>(action)) return send_options;
  return {};
}

const Setting* setting_called(std::string_view key, const std::optional<Action>& action) {
  // A topic's compression.type is not a producer's.
  const bool stored = action && (std::holds_alternative<action::Launch>(*action) ||
                                 std::holds_alternative<action::CreateTopic>(*action));
  for (const Scope scope : all_scopes) {
    const Setting* setting = find_setting(scope, key);
    if (setting != nullptr && stored == (scope == Scope::broker || scope == Scope::topic)) {
      return setting;
    }
  }
  const auto any = std::ranges::find(all_settings(), key, &Setting::name);
  return any == all_settings().end() ? nullptr : &*any;
}

Suggestion describe(const std::string& key, const Setting* setting) {
  if (setting == nullptr) return {key + "=", join(option_choices(key), "|")};
  return {key + "=", std::string(setting->default_value), std::string(setting->help)};
}

Suggestions values_of(std::string_view key, const Setting* setting) {
  std::vector<std::string> values = option_choices(key);
  if (setting != nullptr) {
    values = split(
        setting->values.choices.empty() ? setting->default_value : setting->values.choices, '|');
  }
  Suggestions found;
  for (const std::string& value : values) {
    found.push_back(
        {value, setting != nullptr && value == setting->default_value ? "default" : ""});
  }
  return found;
}

}  // namespace

Suggestions suggestions_after(std::string_view text) {
  const std::size_t line_start = text.find_last_of("\r\n") + 1;
  std::string line(text.substr(line_start));
  ScriptReader reader;
  std::vector<std::string> keys_in_script;
  for (text = text.substr(0, line_start); !text.empty();) {
    try {
      const std::optional<Line> earlier = reader.read(take_line(text));
      if (!earlier || !earlier->is_setup()) continue;
      for (const std::string& key : keys_for(earlier->action)) {
        if (!contains(keys_in_script, key)) keys_in_script.push_back(key);
      }
    } catch (const InputError&) {
      continue;  // A mistake further up is no reason to stop helping.
    }
  }

  Suggestions found;
  if (trim(line).empty()) {
    for (const ScriptCommand& each : script_commands()) {
      found.push_back({each.word, each.usage, each.help});
    }
    return found;
  }
  if (contains(line, '#') || std::ranges::count(line, '"') % 2 == 1) return {};
  std::ranges::replace(line, '\t', ' ');
  const ScriptCommand* command = command_named(lower_case(split(line, ' ').front()));
  if (command == nullptr) return {};
  if (line.ends_with('=')) {
    line.pop_back();
    const std::string key = line.substr(line.find_last_of(" :") + 1);
    line.erase(line.rfind(' ') + 1);
    return values_of(key, setting_called(key, read(*command, line, reader).action));
  }

  // Some lines are not whole until they have a setting.
  std::optional<Action> action = read(*command, line, reader).action;
  if (!action) action = read(*command, line + "key=k", reader).action;
  found = words_after(*command, line, reader);
  if (!action) return found;
  const bool is_variant = std::holds_alternative<action::Variant>(*action);
  for (const std::string& key : is_variant ? keys_in_script : keys_for(*action)) {
    found.push_back(describe(key, setting_called(key, action)));
  }
  return found;
}

}  // namespace minikafka::playground
