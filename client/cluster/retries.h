// Calls that are tried again and again, until one try is final or the time is up.
#pragma once

#include <map>

#include "common/runtime/clock.h"
#include "minikafka/error_code.h"

namespace minikafka {

class Retries {
 public:
  // A try reports its outcome here. It is told whether that outcome is the final one.
  using Finish = std::function<bool(ErrorCode)>;
  using Attempt = std::function<void(const Finish&)>;
  // How long to wait after an outcome, or nothing if it is final.
  using Pause = std::function<std::optional<Duration>(ErrorCode, std::int64_t tries)>;

  Retries(Clock& clock, Pause pause) : clock_(clock), pause_(std::move(pause)) {}

  // The first try comes after the caller has returned. Without a time limit there is no last.
  void start(Attempt attempt, std::optional<Duration> time_limit, Task on_timeout);
  void cancel() { calls_.clear(); }

 private:
  struct Call {
    Call(Clock& clock, Attempt each) : attempt(std::move(each)), next(clock), deadline(clock) {}

    Attempt attempt;
    std::int64_t tries = 0;
    Timer next;
    Timer deadline;
  };

  void run(std::int64_t id);
  [[nodiscard]] bool finish(std::int64_t id, ErrorCode error);

  Clock& clock_;
  Pause pause_;
  std::map<std::int64_t, Call> calls_;
  std::int64_t last_id_ = 0;
};

}  // namespace minikafka
