#include "common/native/child_process.h"

#include <fcntl.h>
#include <netinet/in.h>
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
#include <filesystem>
#include <system_error>

namespace minikafka {
namespace {

[[noreturn]] void become(std::vector<char*>& arguments, const ChildProcess::Options& options,
                         int output, [[maybe_unused]] pid_t parent) {
#ifdef __linux__
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(1);
#endif
  ::setpgid(0, 0);  // Ctrl-C reaches only the parent, which decides how its children end.
  ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  if (!options.log_file.empty()) {
    const int log =
        ::open(options.log_file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
    ::dup2(log, STDERR_FILENO);
    if (!options.pipe_output) output = log;
  }
  if (output >= 0) ::dup2(output, STDOUT_FILENO);
  ::execvp(arguments[0], arguments.data());
  ::_exit(127);
}

}  // namespace

ChildProcess::ChildProcess(const Options& options) {
  std::vector<std::string> words = options.environment;
  if (!words.empty()) words.insert(words.begin(), "env");
  words.insert(words.end(), options.command.begin(), options.command.end());
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  int ends[2] = {-1, -1};
  if (options.pipe_output && ::pipe(ends) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  }
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  const pid_t parent = ::getpid();
  pid_ = ::fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (pid_ == 0) become(arguments, options, ends[1], parent);
  output_ = ends[0];
  if (options.pipe_output) ::close(ends[1]);
}

ChildProcess::~ChildProcess() {
  signal(SIGKILL);
  wait();
  if (output_ >= 0) ::close(output_);
}

void ChildProcess::signal(int number) {
  if (!exit_status()) ::kill(pid_, number);
}

std::optional<int> ChildProcess::exit_status() {
  if (!status_) reap(WNOHANG);
  return status_;
}

int ChildProcess::wait() {
  while (!status_) reap(0);
  return *status_;
}

void ChildProcess::reap(int flags) {
  int status = 0;
  const pid_t ended = ::waitpid(pid_, &status, flags);
  if (ended == pid_) status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  if (ended < 0 && errno != EINTR) status_ = -1;
}

std::optional<std::string> ChildProcess::read_line() const {
  std::string line;
  for (char next = 0; ::read(output_, &next, 1) == 1; line += next) {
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
