// Tab completion for bash, written from the table of commands so that it cannot fall behind.
#pragma once

#include "common/cli/command.h"

namespace minikafka {

[[nodiscard]] std::string bash_completion(const std::vector<Command>& commands);

}  // namespace minikafka
