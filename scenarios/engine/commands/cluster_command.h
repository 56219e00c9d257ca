// `minikafka cluster`: a live cluster; and `minikafka ctl`, which breaks it from another terminal.
#pragma once

#include "common/cli/command.h"

namespace minikafka {

[[nodiscard]] Command cluster_command();
[[nodiscard]] Command ctl_command();

}  // namespace minikafka
