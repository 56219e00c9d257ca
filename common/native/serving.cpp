#include "common/native/serving.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <utility>

#include "common/base/types.h"

namespace minikafka {
namespace {

// A thread does the writing, because a write to a full pipe or a stopped terminal does not return.
class LogWriter {
 public:
  // Never destroyed: its thread may still be in such a write when the process ends.
  static LogWriter& instance() {
    static LogWriter* const writer = [] {
      auto* made = new LogWriter;
      std::thread([made] { made->run(); }).detach();
      std::atexit([] { instance().finish(); });
      return made;
    }();
    return *writer;
  }

  void add(std::string_view lines) {
    std::unique_lock lock(mutex_);
    if (dropped_ > 0 || waiting_.size() > most_waiting_bytes) {
      dropped_ += std::ranges::count(lines, '\n');
      return;
    }
    const bool reader_keeps_up = idle();
    waiting_ += lines;
    changed_.notify_all();
    // So that these lines usually come before whatever goes to standard output next.
    if (reader_keeps_up) changed_.wait_for(lock, 100ms, [this] { return idle(); });
  }

 private:
  static constexpr std::size_t most_waiting_bytes = 1 << 20;

  [[nodiscard]] bool idle() const { return waiting_.empty() && !writing_; }

  void finish() {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, 1s, [this] { return idle(); });
  }

  [[noreturn]] void run() {
    for (std::unique_lock lock(mutex_);;) {
      changed_.wait(lock, [this] { return !waiting_.empty(); });
      std::string text = std::exchange(waiting_, {});
      if (const std::int64_t dropped = std::exchange(dropped_, 0); dropped > 0) {
        text += fmt::format("{} lines are left out here, because nobody read them.\n", dropped);
      }
      writing_ = true;
      lock.unlock();
      write_all(text);
      lock.lock();
      writing_ = false;
      changed_.notify_all();
    }
  }

  static void write_all(std::string_view text) {
    while (!text.empty()) {
      const ssize_t written = ::write(STDERR_FILENO, text.data(), text.size());
      if (written < 0 && errno != EINTR) return;
      text.remove_prefix(std::max<ssize_t>(written, 0));
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::string waiting_;
  std::int64_t dropped_ = 0;
  bool writing_ = false;
};

}  // namespace

void occupy_standard_descriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(descriptor, F_GETFD) >= 0) continue;
    ::open("/dev/null", descriptor == STDOUT_FILENO ? O_RDONLY : O_WRONLY);
  }
}

void ignore_write_signals() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

bool ignores_hangup() {
  struct sigaction current{};
  ::sigaction(SIGHUP, nullptr, &current);
  return current.sa_handler == SIG_IGN;
}

void write_log(std::string_view lines) { LogWriter::instance().add(lines); }

}  // namespace minikafka
