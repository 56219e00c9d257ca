// The commands that are clients of a cluster, ours or Apache Kafka's, and the one that reads files.
#pragma once

#include "common/cli/command.h"

namespace minikafka {

[[nodiscard]] Command topics_command();
[[nodiscard]] Command produce_command();
[[nodiscard]] Command consume_command();
[[nodiscard]] Command groups_command();
[[nodiscard]] Command perf_command();
[[nodiscard]] Command dump_log_command();

}  // namespace minikafka
