// The user's program as real processes, and the flags that `check` and `run` share for it.
#pragma once

#include "common/native/command.h"
#include "common/runtime/network.h"
#include "scenarios/engine/runner/program.h"

namespace minikafka {

[[nodiscard]] std::vector<Flag> program_flags();
// The program that follows `--`. `folder` becomes its MINIKAFKA_CHECK_DIR. Throws InputError.
[[nodiscard]] Program chosen_program(const Arguments& arguments, const std::string& folder);
// Broker 1's address, going by --port.
[[nodiscard]] Address first_broker_address(const Arguments& arguments);

}  // namespace minikafka
