#include "common/native/child_process.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#else
#include <mach-o/dyld.h>
#endif

#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <system_error>

#include "common/base/text.h"

namespace minikafka {

ChildProcess::ChildProcess(Options options) : options_(std::move(options)) {
  if (options_.output) output.emplace(*options_.output);
  if (options_.own_session) {
    input.emplace(Pipe::Kind::to_child);
    errors.emplace(Pipe::Kind::from_child);
  }
  const pid_t parent = ::getpid();
  pid_ = ::fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (pid_ == 0) become_child(parent);
  for (std::optional<Pipe>* pipe : {&input, &output, &errors}) {
    if (*pipe) Pipe::close((*pipe)->childs);
  }
}

void ChildProcess::become_child([[maybe_unused]] pid_t parent) {
#ifdef __linux__
  ::prctl(PR_SET_PDEATHSIG, options_.function ? SIGTERM : SIGKILL);
  if (::getppid() != parent) ::_exit(1);
#endif
  if (options_.function) {
    options_.function();
    ::_exit(0);
  }
  if (options_.own_session) {
    ::setsid();
    // If we are killed, the terminal hangs up on the whole session.
    if (output) ::ioctl(output->childs, TIOCSCTTY, 0);
    for (const int number : {SIGPIPE, SIGXFSZ, SIGHUP}) std::signal(number, SIG_DFL);
  } else {
    ::setpgid(0, 0);
  }
  connect_streams();
  for (std::string& variable : options_.environment) ::putenv(variable.data());
  std::vector<char*> words;
  for (std::string& word : options_.command) words.push_back(word.data());
  words.push_back(nullptr);
  ::execvp(words[0], words.data());
  ::dprintf(STDERR_FILENO, "cannot run %s: %s\n", words[0], std::strerror(errno));
  ::_exit(127);
}

void ChildProcess::connect_streams() const {
  ::dup2(input ? input->childs : ::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  if (!options_.log_file.empty()) {
    const int log =
        ::open(options_.log_file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
    ::dup2(log, STDOUT_FILENO);
    ::dup2(log, STDERR_FILENO);
  }
  if (output) ::dup2(output->childs, STDOUT_FILENO);
  if (errors) ::dup2(errors->childs, STDERR_FILENO);
}

ChildProcess::~ChildProcess() {
  signal(options_.function ? SIGTERM : SIGKILL);
  wait();
  if (options_.own_session) ::waitpid(pid_, nullptr, 0);
}

void ChildProcess::signal(int number) {
  if (!options_.own_session) {
    if (!exit_status()) ::kill(pid_, number);
    return;
  }
  if (::kill(-pid_, number) != 0) ::kill(pid_, number);  // It may have no group yet.
  std::error_code no_proc;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", no_proc)) {
    const auto pid =
        static_cast<pid_t>(parse_integer(entry.path().filename().string()).value_or(0));
    if (pid > 0 && ::getsid(pid) == pid_ && ::getpgid(pid) != pid_) ::kill(pid, number);
  }
}

void ChildProcess::allow_writes([[maybe_unused]] bool allowed) {
#ifdef __linux__
  rlimit size{};
  if (exit_status() || ::prlimit(pid_, RLIMIT_FSIZE, nullptr, &size) != 0) return;
  size.rlim_cur = allowed ? size.rlim_max : 0;
  ::prlimit(pid_, RLIMIT_FSIZE, &size, nullptr);
#else
  throw std::runtime_error("only Linux can keep another process from writing");
#endif
}

std::optional<int> ChildProcess::exit_status() {
  if (!status_) look_for_exit(WNOHANG);
  return status_;
}

int ChildProcess::wait() {
  while (!status_) look_for_exit(0);
  return *status_;
}

// The leader of a session is not reaped until the end, so that the session's number stays its own.
void ChildProcess::look_for_exit(int flags) {
  if (options_.own_session) flags |= WNOWAIT;
  siginfo_t ended{};
  if (::waitid(P_PID, pid_, &ended, WEXITED | flags) != 0 && errno != EINTR) status_ = -1;
  if (ended.si_pid != 0) status_ = ended.si_status + (ended.si_code == CLD_EXITED ? 0 : 128);
}

std::optional<std::string> ChildProcess::read_line() const {
  std::string line;
  pollfd end{output->ours, POLLIN, 0};
  for (char next = 0; ::poll(&end, 1, -1) == 1 && ::read(end.fd, &next, 1) == 1; line += next) {
    if (next == '\n') return line;
  }
  return std::nullopt;
}

std::string own_executable() {
#ifdef __linux__
  return std::filesystem::read_symlink("/proc/self/exe");
#else
  char path[4096];
  std::uint32_t size = sizeof path;
  _NSGetExecutablePath(path, &size);
  return path;
#endif
}

void raise_open_file_limit() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, 65536));
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

ReservedPort::ReservedPort() : socket_(::socket(AF_INET, SOCK_STREAM, 0)) {
  ::fcntl(socket_, F_SETFD, FD_CLOEXEC);
  const int yes = 1;
  sockaddr_in bound{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof bound;
  if (::setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
      ::bind(socket_, reinterpret_cast<sockaddr*>(&bound), size) != 0 ||
      ::getsockname(socket_, reinterpret_cast<sockaddr*>(&bound), &size) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot find a free port");
  }
  address_ = {"127.0.0.1", ntohs(bound.sin_port)};
}

ReservedPort::~ReservedPort() { ::close(socket_); }

}  // namespace minikafka
