// `minikafka explore`.
#pragma once

#include "common/cli/command.h"

namespace minikafka {

[[nodiscard]] Command explore_command();

}  // namespace minikafka
