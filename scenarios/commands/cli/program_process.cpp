#include "scenarios/commands/cli/program_process.h"

#include <fcntl.h>
#include <termios.h>

#include <boost/regex.hpp>

namespace minikafka {
namespace {

class UsersProcess final : public Process {
 public:
  explicit UsersProcess(ChildProcess::Options options) : child_(std::move(options)) {}

  void signal(Signal signal) override { send_signal(child_, signal); }
  std::optional<int> exit_status() override { return child_.exit_status(); }
  Texts take_output() override { return lines_from(*child_.output); }
  Texts take_errors() override { return lines_from(*child_.errors); }
  void write(std::string& input) override { child_.input->write(input); }
  void end_input() override { Pipe::close(child_.input->ours); }
  // As Ctrl-S does. Only the child's end of a terminal can be stopped.
  void hold_output(bool held) override {
    int end = ::open(::ptsname(child_.output->ours), O_RDWR | O_NOCTTY | O_CLOEXEC);
    ::tcflow(end, held ? TCOOFF : TCOON);
    Pipe::close(end);
  }

 private:
  Texts lines_from(Pipe& pipe) { return pipe.take_lines(exit_status().has_value()); }

  ChildProcess child_;
};

Program::Start starter(const Texts& command, const std::string& folder, Pipe::Kind output) {
  return [=](const KeyValues& placeholders) {
    std::filesystem::create_directories(folder);
    ChildProcess::Options options{
        .command = command,
        .environment = {"KAFKA_BOOTSTRAP_SERVERS=" + placeholders.at("{bootstrap}"),
                        "MINIKAFKA_CHECK_DIR=" + folder},
        .output = output,
        .own_session = true};
    for (std::string& word : options.command) {
      for (const auto& [name, value] : placeholders) word = replace_all(word, name, value);
    }
    return std::make_unique<UsersProcess>(std::move(options));
  };
}

// A label comes from a script, and a script must not be able to run a command.
Program::Start feeder(const std::string& command, const std::string& folder) {
  return [start = starter({"/bin/sh", "-c", command}, folder, Pipe::Kind::from_child)](
             const KeyValues& placeholders) {
    const std::string& label = placeholders.at("{label}");
    if (shell_word(label) == label) return start(placeholders);
    throw InputError("--feed takes no label that a shell would read, such as " + in_quotes(label));
  };
}

boost::regex work_pattern(const std::string& text) try {
  return boost::regex(text);
} catch (const boost::regex_error& mistake) {
  throw InputError(fmt::format("--work is not a regular expression: {}", mistake.what()));
}

}  // namespace

std::vector<Flag> program_flags() {
  return {
      {"record", "TEXT", "The value of each of the program's inputs, with {label} in it."},
      {"effects", "COMMAND",
       "A shell command that prints a consumer's work, such as a query of its database. "
       "Without it, the work is what the consumer prints."},
      {"work", "REGEX",
       "Only the lines that match are a consumer's work, on standard output or on standard error."},
      {"feed", "COMMAND",
       "A shell command that hands the record {label} to a producer that keeps running, such as a "
       "web server on {port}. Its success is a promise."},
      {"port", "PORT", "Broker 1's port, for a program with a fixed address. The others follow."},
      {"timeout", "SECONDS", "How long the program may make no progress. 75 by default."}};
}

Program chosen_program(const Arguments& arguments, const std::string& folder) {
  refuse_if(arguments.program().empty(),
            "give the program's command after --, as in: -- python3 billing.py");
  Program program;
  program.has_service = has_placeholder(arguments, "{service}");
  refuse_if(std::ranges::count(std::array{arguments.has("work"), arguments.has("effects"),
                                          arguments.has("feed"), program.has_service},
                               true) > 1,
            "--work, --effects, --feed and {service} each say what counts; give only one");
  Texts command = arguments.program();
  if (const std::optional<std::string> work = arguments.text("work")) {
    program.is_work = [pattern = work_pattern(*work)](const std::string& line) {
      return boost::regex_search(line, pattern);
    };
    command.insert(command.begin(), {"/bin/sh", "-c", R"(exec "$@" 2>&1)", "sh"});
  }
  program.start = starter(command, folder, Pipe::Kind::terminal);
  if (const auto feed = arguments.text("feed")) program.feed = feeder(*feed, folder);
  if (const std::optional<std::string> effects = arguments.text("effects")) {
    program.list_effects = starter({"/bin/sh", "-c", *effects}, folder, Pipe::Kind::from_child);
  }
  program.record = arguments.text("record").value_or(program.record);
  refuse_if(program.record.find("{label}") == std::string::npos || contains(program.record, '\n'),
            R"(--record must be one line with {label} in it, such as '{"id":"{label}"}')");
  if (const auto seconds = arguments.integer("timeout", 1, 280)) program.timeout = *seconds * 1s;
  return program;
}

bool has_placeholder(const Arguments& arguments, std::string_view placeholder) {
  return join(arguments.program(), " ").find(placeholder) != std::string::npos;
}

ProgramPorts::ProgramPorts(EventLoop& loop, Program& program) : service_(loop, 0) {
  program.placeholders = {{"{service}", "http://" + service_.address.text()},
                          {"{port}", std::to_string(own_.address().port)}};
  service_.on_request = [&program](const std::shared_ptr<HttpRequest>& request) {
    const auto answer = [request](int status) {
      const char* body = status == 200 ? R"({"status":"charged"})" : R"({"status":"unavailable"})";
      request->answer({status, body, "application/json"});
    };
    if (!program.on_call) return;
    program.on_call({request->target + " " + request->body, request->idempotency_key, answer});
  };
}

Address first_broker_address(const Arguments& arguments) {
  const std::int64_t port =
      arguments.integer("port", 0, UINT16_MAX - script_limits::brokers).value_or(0);
  return {"127.0.0.1", static_cast<std::uint16_t>(port)};
}

}  // namespace minikafka
