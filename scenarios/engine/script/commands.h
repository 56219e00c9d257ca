// commands.h: the table of the language's commands. The checker, `help` and completion all read it.
//
// To add a word to the language, take `delay` as your model:
//
//   1. In script.h, add a struct to `namespace action`, and list it in Action.
//   2. In commands.cpp, add a function that reads the rest of the line, and a row to the table.
//   3. Declare a `perform` for the struct in runner/actions.h, and define it in that folder.
//   4. If it declares a name, or starts or ends a client, tell Checker::remember.
//   5. Give it a sentence in narration/step.cpp, and a row in docs/scenario-language.md.
//   6. If it is a fault, name it in Line::is_fault and in explore/, and have `heal` end it.
//
// The compiler notices if step 3 is missing, but not steps 4 to 6.
#pragma once

#include "scenarios/engine/script/parser.h"

namespace minikafka {

struct ScriptCommand {
  enum class Where : std::uint8_t { anywhere, in_files };

  std::string word;
  std::string usage;  // What follows the word.
  std::string help;
  Action (*parse)(Parser& line) = nullptr;
  Where where = Where::anywhere;
};
using ScriptCommands = std::vector<ScriptCommand>;

[[nodiscard]] const ScriptCommands& script_commands();

inline const std::vector<std::string> send_options{"key", "partition", "every", "resends"};

}  // namespace minikafka
