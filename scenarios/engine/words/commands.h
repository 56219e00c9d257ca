// commands.h: the table of the language's commands.
//
// A row says how a word is written, what it is for, and where it can run (Purpose and Reach, in
// script/script.h). So `help`, completion, `explain`, the lab and the live cluster need no list of
// their own. The search makes only the faults that search/schedule.cpp lists.
//
// To add a word, take `delay` in fault_words.cpp as your model. Give it a row, and a function that
// reads its line and returns what the line does. A word that starts or ends a node does that
// through `perform`, as `node_fault` does, so that the pictures show it. A test asks for the word's
// row in docs/scenario-language.md.
#pragma once

#include "scenarios/engine/runner/actions.h"
#include "scenarios/engine/script/parser.h"

namespace minikafka {

struct ScriptCommand {
  std::string word;
  std::string usage;  // What follows the word.
  std::string help;
  Purpose purpose = Purpose::work;
  Reach reach = Reach::in_turn;
  Action (*parse)(Parser& line) = nullptr;
};
using ScriptCommands = std::vector<ScriptCommand>;

[[nodiscard]] ScriptCommands setup_words();
[[nodiscard]] ScriptCommands work_words();
[[nodiscard]] ScriptCommands fault_words();
// All three.
[[nodiscard]] const ScriptCommands& script_commands();
// Null if that is no command's word.
[[nodiscard]] inline const ScriptCommand* command_named(std::string_view word) {
  return find_by(script_commands(), &ScriptCommand::word, word);
}

inline const Texts send_options{"key",     "keys",      "partition", "every",
                                "resends", "timestamp", "size"};

}  // namespace minikafka
