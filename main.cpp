// The table of commands.
#include "broker/native/node_commands.h"
#include "client/commands/client_commands.h"
#include "common/native/command.h"
#include "common/native/serving.h"
#include "scenarios/commands/cli/commands.h"

int main(int argc, char** argv) {
  using namespace minikafka;
  occupy_standard_descriptors();
  const std::vector<Command> commands{
      lessons_command(),    help_command(),    run_command(),      check_command(),
      compare_command(),    explain_command(), explore_command(),  lab_command(),
      tour_command(),       cluster_command(), ctl_command(),      broker_command(),
      controller_command(), topics_command(),  produce_command(),  consume_command(),
      groups_command(),     perf_command(),    dump_log_command(),
  };
  return run_command_line(commands, with_help_resolved(commands, {argv + 1, argv + argc}));
}
