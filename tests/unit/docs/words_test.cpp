#include <doctest/doctest.h>

#include <fstream>
#include <sstream>

#include "scenarios/engine/words/commands.h"

namespace minikafka {

TEST_CASE("the manual has each word of the script language") {
  std::ostringstream manual;
  manual << std::ifstream(SOURCE_DIR "/docs/scenario-language.md").rdbuf();
  const auto has = [&](const std::string& text) {
    return manual.str().find(text) != std::string::npos;
  };
  for (const ScriptCommand& command : script_commands()) {
    CAPTURE(command.word);
    CHECK((has("| `" + command.word) || has(", `" + command.word + " ")));
  }
}

}  // namespace minikafka
