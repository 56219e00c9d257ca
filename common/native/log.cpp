#include "common/native/log.h"

#include <spdlog/async.h>
#include <spdlog/sinks/base_sink.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "common/base/result.h"
#include "common/base/text.h"

namespace minikafka {
namespace {

constexpr std::size_t most_waiting_messages = 4096;

// spdlog's own sink locks the C library's stderr, which the process needs in order to exit.
class StandardError final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  // The messages that have been written, or that the queue has left out.
  [[nodiscard]] std::size_t finished() const { return written_ + left_out_; }

  std::shared_ptr<spdlog::details::thread_pool> queue;

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    if (const std::size_t more = queue ? queue->overrun_counter() - left_out_ : 0; more > 0) {
      write_all(fmt::format("{} lines are left out here, because nobody read them.\n", more));
      left_out_ += more;
    }
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    write_all({line.data(), line.size()});
    ++written_;
  }
  void flush_() override {}

  static void write_all(std::string_view text) {
    while (!text.empty()) {
      const ssize_t written = ::write(STDERR_FILENO, text.data(), text.size());
      if (written < 0 && errno != EINTR) return;
      text.remove_prefix(std::max<ssize_t>(written, 0));
    }
  }

  std::atomic<std::size_t> written_ = 0;
  std::atomic<std::size_t> left_out_ = 0;
};

struct ProcessLog {
  ProcessLog() { logger->set_pattern("%v"); }

  void wait_until_written(Duration patience) const {
    for (; sink->finished() < messages && patience > 0us; patience -= 1ms) {
      std::this_thread::sleep_for(1ms);
    }
  }

  std::shared_ptr<StandardError> sink = std::make_shared<StandardError>();
  std::shared_ptr<spdlog::logger> logger = std::make_shared<spdlog::logger>("", sink);
  std::size_t messages = 0;
};

// It is never destroyed. That would wait for its thread, which may be in a write without an end.
ProcessLog& process_log() {
  static ProcessLog& log = *new ProcessLog;
  return log;
}

spdlog::level::level_enum spdlog_level(LogLevel level) {
  using namespace spdlog::level;
  return std::array{debug, info, warn, err}.at(static_cast<std::size_t>(level));
}

}  // namespace

LogLevel log_level_named(const std::string& name) {
  const std::vector<std::string> names{"debug", "info", "warn", "error"};
  const auto found = std::ranges::find(names, lower_case(name));
  if (found != names.end()) return static_cast<LogLevel>(found - names.begin());
  throw InputError(
      fmt::format("--log-level must be one of {}, not \"{}\"", join(names, ", "), printable(name)));
}

void log_in_background(LogLevel least, LogLines form) {
  ProcessLog& log = process_log();
  log.sink->queue = std::make_shared<spdlog::details::thread_pool>(most_waiting_messages, 1);
  log.logger = std::make_shared<spdlog::async_logger>(
      "", log.sink, log.sink->queue, spdlog::async_overflow_policy::overrun_oldest);
  log.logger->set_level(spdlog_level(least));
  log.logger->set_pattern(form == LogLines::plain ? "%v" : "%T.%e  %-7l  %v");
  std::atexit([] { process_log().wait_until_written(1s); });
}

void write_log(LogLevel level, std::string_view message) {
  ProcessLog& log = process_log();
  if (!log.logger->should_log(spdlog_level(level))) return;
  ++log.messages;
  log.logger->log(spdlog_level(level), message);
}

void flush_log() { process_log().wait_until_written(100ms); }

}  // namespace minikafka
