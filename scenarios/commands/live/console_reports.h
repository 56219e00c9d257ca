// What the live cluster answers to `status` and `help`.
#pragma once

#include "scenarios/commands/live/local_cluster.h"
#include "scenarios/views/reports/report_writer.h"

namespace minikafka {

// The nodes, the partitions, and the faults in force.
void print_status(LocalCluster& cluster, ReportWriter& out);
// All commands in brief, or one in full. Throws InputError if there is no such command.
void print_help(const std::string& command, ReportWriter& out);
[[nodiscard]] std::vector<std::string> live_commands();

}  // namespace minikafka
