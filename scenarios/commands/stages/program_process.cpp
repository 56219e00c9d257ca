// The user's program as real processes, and the flags that `check` and `run` share for it.
#include "scenarios/commands/stages/real_stages.h"

#include <csignal>
#include <filesystem>

namespace minikafka {
namespace {

class UsersProcess final : public Process {
 public:
  explicit UsersProcess(ChildProcess::Options options) : child_(std::move(options)) {}

  void signal(Signal signal) override { send_signal(child_, signal); }
  std::optional<int> exit_status() override { return child_.exit_status(); }
  std::vector<std::string> take_output() override { return lines_from(*child_.output); }
  std::vector<std::string> take_errors() override { return lines_from(*child_.errors); }
  void write(std::string& input) override { child_.input->write(input); }
  void end_input() override { Pipe::close(child_.input->ours); }

 private:
  std::vector<std::string> lines_from(Pipe& pipe) {
    return pipe.take_lines(exit_status().has_value());
  }

  ChildProcess child_;
};

Program::Start starter(const std::vector<std::string>& command, const std::string& folder,
                       Pipe::Kind output) {
  return [=](const std::string& servers) {
    std::filesystem::create_directories(folder);
    ChildProcess::Options options{
        .command = command,
        .environment = {"KAFKA_BOOTSTRAP_SERVERS=" + servers, "MINIKAFKA_CHECK_DIR=" + folder},
        .output = output,
        .own_session = true};
    for (std::string& word : options.command) word = replace_all(word, "{bootstrap}", servers);
    return std::make_unique<UsersProcess>(std::move(options));
  };
}

}  // namespace

std::vector<Flag> program_flags() {
  return {
      {"record", "TEXT", "The value of each of the program's inputs, with {label} in it."},
      {"effects", "COMMAND",
       "A shell command that prints a consumer's work, such as a query of its database. "
       "Without it, the work is what the consumer prints."},
      {"port", "PORT", "Broker 1's port, for a program with a fixed address. The others follow."},
      {"timeout", "SECONDS", "How long the program may make no progress. 75 by default."}};
}

Program chosen_program(const Arguments& arguments, const std::string& folder) {
  if (arguments.program().empty()) {
    throw InputError("give the program's command after --, as in: -- python3 billing.py");
  }
  Program program{starter(arguments.program(), folder, Pipe::Kind::terminal)};
  if (const std::optional<std::string> effects = arguments.text("effects")) {
    program.list_effects = starter({"/bin/sh", "-c", *effects}, folder, Pipe::Kind::from_child);
  }
  program.record = arguments.text("record").value_or(program.record);
  if (program.record.find("{label}") == std::string::npos || contains(program.record, '\n')) {
    throw InputError(R"(--record must be one line with {label} in it, such as '{"id":"{label}"}')");
  }
  if (const auto seconds = arguments.integer("timeout", 1, 280)) program.timeout = *seconds * 1s;
  return program;
}

Address first_broker_address(const Arguments& arguments) {
  const std::int64_t port =
      arguments.integer("port", 0, UINT16_MAX - script_limits::brokers).value_or(0);
  return {"127.0.0.1", static_cast<std::uint16_t>(port)};
}

}  // namespace minikafka
