// Two ways to run work later. Like a Timer's task, the work dies with its owner.
#pragma once

#include <map>
#include <utility>

#include "common/runtime/clock.h"
#include "minikafka/error_code.h"

namespace minikafka {

// The application's callbacks wait here, in order, and run when the client is between two steps.
// So they may call the client, or destroy it, and never find it in the middle of a change.
class Callbacks {
 public:
  // Is given the callbacks to run. The library uses it to release its lock meanwhile.
  using Runner = std::function<void(const Task&)>;

  Callbacks(Clock& clock, Runner runner) : runner_(std::move(runner)), timer_(clock) {}

  void add(Task task) {
    if (!task) return;
    waiting_.push_back(std::move(task));
    if (!timer_.waiting()) timer_.start(0us, [this] { run(); });
  }

  // For a task that makes several callbacks, and must stop if one destroys the client.
  [[nodiscard]] Lifetime::Watch watch() const { return lifetime_.watch(); }

 private:
  void run() {
    const Task all = [tasks = std::exchange(waiting_, {}), alive = watch()] {
      for (const Task& task : tasks) {
        if (!alive.expired()) task();
      }
    };
    runner_ ? runner_(all) : all();
  }

  Runner runner_;
  std::vector<Task> waiting_;
  Timer timer_;
  Lifetime lifetime_;
};

// Calls that are tried again and again, until one try is final or the time is up.
class Retries {
 public:
  // A try reports its outcome here. It is told whether that outcome is the final one.
  using Finish = std::function<bool(ErrorCode)>;
  using Attempt = std::function<void(const Finish&)>;
  // How long to wait after an outcome, or nothing if it is final.
  using Pause = std::function<std::optional<Duration>(ErrorCode, std::int64_t tries)>;

  Retries(Clock& clock, Pause pause) : clock_(clock), pause_(std::move(pause)) {}

  // The first try comes after the caller has returned. Without a time limit there is no last.
  void start(Attempt attempt, std::optional<Duration> time_limit, Task on_timeout) {
    const std::int64_t id = ++last_id_;
    Call& call = calls_.try_emplace(id, clock_, std::move(attempt)).first->second;
    call.next.start(0us, [this, id] { run(id); });
    if (!time_limit) return;
    call.deadline.start(*time_limit, [this, id, on_timeout = std::move(on_timeout)] {
      calls_.erase(id);
      on_timeout();
    });
  }
  void cancel() { calls_.clear(); }

 private:
  struct Call {
    Call(Clock& clock, Attempt each) : attempt(std::move(each)), next(clock), deadline(clock) {}

    Attempt attempt;
    std::int64_t tries = 0;
    Timer next;
    Timer deadline;
  };

  void run(std::int64_t id) {
    const Attempt attempt = calls_.at(id).attempt;  // Finishing destroys the original.
    attempt([this, id](ErrorCode error) {
      const auto found = calls_.find(id);
      if (found == calls_.end()) return false;  // Its time is up, and the caller has been told.
      if (const std::optional<Duration> pause = pause_(error, ++found->second.tries)) {
        found->second.next.start(*pause, [this, id] { run(id); });
        return false;
      }
      calls_.erase(found);
      return true;
    });
  }

  Clock& clock_;
  Pause pause_;
  std::map<std::int64_t, Call> calls_;
  std::int64_t last_id_ = 0;
};

}  // namespace minikafka
