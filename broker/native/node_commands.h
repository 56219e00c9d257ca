// `minikafka broker` and `minikafka controller`: one node, as a process of its own.
#pragma once

#include "common/native/command.h"

namespace minikafka {

[[nodiscard]] Command broker_command();
[[nodiscard]] Command controller_command();

}  // namespace minikafka
