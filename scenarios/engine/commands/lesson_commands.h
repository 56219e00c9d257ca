// The commands that list and replay lessons.
#pragma once

#include "common/cli/command.h"
#include "scenarios/engine/script/script.h"

namespace minikafka {

[[nodiscard]] Command lessons_command();
[[nodiscard]] Command run_command();

// For any command that takes LESSON|FILE: --variant, --set and --seed, and the script under them.
[[nodiscard]] std::vector<Flag> script_flags();
[[nodiscard]] Script chosen_script(const Arguments& arguments);

}  // namespace minikafka
