// What `status` and `help` print on a live cluster.
#pragma once

#include "scenarios/engine/live/local_cluster.h"
#include "scenarios/engine/narration/text_page.h"

namespace minikafka {

// The nodes, the partitions, and the faults in force.
void print_status(LocalCluster& cluster, TextPage& page);

// All commands in brief, or one in full. Throws InputError if there is no such command.
void print_help(const std::string& command, TextPage& page);
// The words that can start a line.
[[nodiscard]] std::vector<std::string> live_commands();

}  // namespace minikafka
