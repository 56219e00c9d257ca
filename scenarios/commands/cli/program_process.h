// The user's program as real processes, and the flags that `check` and `run` share for it.
#pragma once

#include "scenarios/commands/cli/commands.h"
#include "scenarios/commands/live/control_port.h"
#include "scenarios/commands/stages/real_stages.h"

namespace minikafka {

[[nodiscard]] std::vector<Flag> program_flags();
// The program that follows `--`. `folder` becomes its MINIKAFKA_CHECK_DIR. Throws InputError.
[[nodiscard]] Program chosen_program(const Arguments& arguments, const std::string& folder);
[[nodiscard]] bool has_placeholder(const Arguments& arguments, std::string_view placeholder);
// Broker 1's address, going by --port.
[[nodiscard]] Address first_broker_address(const Arguments& arguments);

// What {service} and {port} stand for, while this object lives.
class ProgramPorts {
 public:
  ProgramPorts(EventLoop& loop, Program& program);

 private:
  ControlPort service_;
  ReservedPort own_;
};

}  // namespace minikafka
