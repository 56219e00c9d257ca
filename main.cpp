// The table of commands.
#include "common/cli/command.h"

int main(int argc, char** argv) {
  using namespace minikafka;
  return run_command_line({}, {argv + 1, argv + argc});
}
