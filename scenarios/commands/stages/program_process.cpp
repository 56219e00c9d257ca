#include "scenarios/commands/stages/program_process.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <csignal>
#include <cstring>
#include <filesystem>
#include <system_error>

#include "common/base/result.h"
#include "common/base/text.h"

namespace minikafka {
namespace {

// A pipe or a terminal, with one end for us and one for the child.
class Conduit {
 public:
  enum class Kind : std::uint8_t { pipe_to_child, pipe_from_child, terminal };

  explicit Conduit(Kind kind) {
    std::array ends{-1, -1};
    if (kind == Kind::terminal) {
      ends = open_terminal();
    } else if (::pipe(ends.data()) == 0 && kind == Kind::pipe_to_child) {
      std::swap(ends[0], ends[1]);
    }
    if (ends[1] < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot start a program");
    }
    for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
    ::fcntl(ours = ends[0], F_SETFL, O_NONBLOCK);
    childs = ends[1];
  }
  Conduit(const Conduit&) = delete;
  Conduit& operator=(const Conduit&) = delete;
  ~Conduit() {
    close(ours);
    close(childs);
  }

  static void close(int& end) {
    if (end >= 0) ::close(std::exchange(end, -1));
  }

  // With `ended`, the last line needs no line break.
  std::vector<std::string> take_lines(bool ended) {
    constexpr std::size_t most_bytes = 4 << 20;
    std::array<char, 4096> buffer{};
    for (ssize_t size = 0;
         unread_.size() < most_bytes && (size = ::read(ours, buffer.data(), buffer.size())) > 0;) {
      unread_.append(buffer.data(), size);
    }
    std::size_t whole = ended ? unread_.size() : unread_.rfind('\n') + 1;
    if (whole == 0 && unread_.size() >= most_bytes) whole = unread_.size();
    std::vector<std::string> lines = split(std::string_view(unread_).substr(0, whole), '\n');
    unread_.erase(0, whole);
    return lines;
  }

  int ours = -1;
  int childs = -1;

 private:
  // It changes no byte, and is so wide that no program has a reason to break a line.
  static std::array<int, 2> open_terminal() {
    const int master = ::posix_openpt(O_RDWR | O_NOCTTY);
    if (master < 0 || ::grantpt(master) != 0 || ::unlockpt(master) != 0) return {-1, -1};
    const int slave = ::open(::ptsname(master), O_RDWR | O_NOCTTY);
    termios mode{};
    ::tcgetattr(slave, &mode);
    ::cfmakeraw(&mode);
    ::tcsetattr(slave, TCSANOW, &mode);
    const winsize size{.ws_row = 50, .ws_col = 2000};
    ::ioctl(slave, TIOCSWINSZ, &size);
    return {master, slave};
  }

  std::string unread_;
};

// It leads a session of its own, so that Ctrl-C does not reach it, and so that all that it starts
// can be found. It is not reaped until the end, so that its number stays its own.
class SessionProcess final : public Process {
 public:
  SessionProcess(std::vector<std::string> command, const KeyValues& environment, bool terminal)
      : output_(terminal ? Conduit::Kind::terminal : Conduit::Kind::pipe_from_child) {
    pid_ = ::fork();
    if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
    if (pid_ == 0) become(command, environment);
    for (Conduit* conduit : {&input_, &output_, &errors_}) Conduit::close(conduit->childs);
  }
  ~SessionProcess() override {
    signal(Signal::kill);
    ::waitpid(pid_, nullptr, 0);
  }

  void signal(Signal signal) override {
    const int number =
        std::array{SIGSTOP, SIGCONT, SIGTERM, SIGKILL}.at(static_cast<std::size_t>(signal));
    if (::kill(-pid_, number) != 0) ::kill(pid_, number);  // It may have no group yet.
    std::error_code no_proc;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", no_proc)) {
      const auto pid =
          static_cast<pid_t>(parse_integer(entry.path().filename().string()).value_or(0));
      if (pid > 0 && ::getsid(pid) == pid_ && ::getpgid(pid) != pid_) ::kill(pid, number);
    }
    while (signal == Signal::kill && !status_) wait_for_exit(0);
  }

  std::optional<int> exit_status() override {
    if (!status_) wait_for_exit(WNOHANG);
    return status_;
  }
  std::vector<std::string> take_output() override {
    return output_.take_lines(status_.has_value());
  }
  std::vector<std::string> take_errors() override {
    return errors_.take_lines(status_.has_value());
  }
  void write(std::string& input) override {
    if (input.empty()) return;
    input.erase(0, std::max<ssize_t>(::write(input_.ours, input.data(), input.size()), 0));
  }
  void end_input() override { Conduit::close(input_.ours); }

 private:
  [[noreturn]] void become(std::vector<std::string>& command, const KeyValues& environment) const {
#ifdef __linux__
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    ::setsid();
    ::ioctl(output_.childs, TIOCSCTTY, 0);  // If we are killed, the terminal hangs up on them all.
    ::dup2(input_.childs, STDIN_FILENO);
    ::dup2(output_.childs, STDOUT_FILENO);
    ::dup2(errors_.childs, STDERR_FILENO);
    for (const int number : {SIGPIPE, SIGXFSZ, SIGHUP}) std::signal(number, SIG_DFL);
    for (const auto& [name, value] : environment) ::setenv(name.c_str(), value.c_str(), 1);
    std::vector<char*> words;
    for (std::string& word : command) words.push_back(word.data());
    words.push_back(nullptr);
    ::execvp(words[0], words.data());
    ::dprintf(STDERR_FILENO, "cannot run %s: %s\n", words[0], std::strerror(errno));
    ::_exit(127);
  }

  void wait_for_exit(int flags) {
    siginfo_t ended{};
    if (::waitid(P_PID, pid_, &ended, WEXITED | WNOWAIT | flags) != 0 && errno != EINTR) {
      status_ = -1;
    }
    if (ended.si_pid != 0) status_ = ended.si_status + (ended.si_code == CLD_EXITED ? 0 : 128);
  }

  Conduit input_{Conduit::Kind::pipe_to_child};
  Conduit output_;
  Conduit errors_{Conduit::Kind::pipe_from_child};
  pid_t pid_ = -1;
  std::optional<int> status_;
};

Program::Start starter(const std::vector<std::string>& command, const std::string& folder,
                       bool terminal) {
  return [=](const std::string& servers) -> std::unique_ptr<Process> {
    std::filesystem::create_directories(folder);
    std::vector<std::string> words;
    for (const std::string& word : command) {
      words.push_back(replace_all(word, "{bootstrap}", servers));
    }
    return std::make_unique<SessionProcess>(
        std::move(words),
        KeyValues{{"KAFKA_BOOTSTRAP_SERVERS", servers}, {"MINIKAFKA_CHECK_DIR", folder}}, terminal);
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
  Program program{starter(arguments.program(), folder, true)};
  if (const std::optional<std::string> effects = arguments.text("effects")) {
    program.list_effects = starter({"/bin/sh", "-c", *effects}, folder, false);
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
