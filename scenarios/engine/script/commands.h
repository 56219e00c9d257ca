// The table of the language's commands. The parser, `help` and completion all read it.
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

[[nodiscard]] ScriptCommands setup_commands();
[[nodiscard]] ScriptCommands action_commands();
[[nodiscard]] ScriptCommands fault_commands();
[[nodiscard]] ScriptCommands application_commands();
// The four together.
[[nodiscard]] const ScriptCommands& script_commands();

// The rest of "crash APP at ..." or "pause APP at ...".
[[nodiscard]] Action strike_at(const action::NodeFault& fault, Parser& line);

}  // namespace minikafka
