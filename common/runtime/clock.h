// Time, as a node sees it. In the simulator it is virtual, and a minute passes in a millisecond.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "common/base/types.h"

namespace minikafka {

using Task = std::function<void()>;

struct TimerId {
  Time when;
  std::uint64_t serial = 0;  // Tasks due at the same instant run in the order they were scheduled.

  auto operator<=>(const TimerId&) const = default;
};

class Clock {
 public:
  virtual ~Clock() = default;

  [[nodiscard]] virtual Time now() const = 0;
  [[nodiscard]] virtual Timestamp wall_time() const = 0;

  // Nodes use these through a Timer. Cancelling a task that has run does nothing.
  virtual TimerId schedule(Duration delay, Task task) = 0;
  virtual void cancel(TimerId timer) = 0;
};

// One task, to be run later. It dies with its Timer, so a crashed node leaves nothing behind.
class Timer {
 public:
  explicit Timer(Clock& clock) : clock_(clock) {}
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() { cancel(); }

  // Replaces any task that is still waiting. Even with no delay, it runs after the caller returns.
  void start(Duration delay, Task task) {
    cancel();
    task_ = std::move(task);
    id_ = clock_.schedule(delay, [this] { fire(); });
  }

  // Like start(), unless the waiting task is due sooner.
  void start_no_later_than(Duration delay, Task task) {
    if (!id_ || clock_.now() + delay < id_->when) start(delay, std::move(task));
  }

  void repeat(Duration interval, Task task) {
    start(interval, [this, interval, task = std::move(task)] {
      repeat(interval, task);
      task();
    });
  }

  void cancel() {
    if (id_) clock_.cancel(*id_);
    id_.reset();
  }

  [[nodiscard]] bool waiting() const { return id_.has_value(); }

 private:
  void fire() {
    id_.reset();
    const Task task = std::move(task_);  // The task may restart or destroy this timer.
    task();
  }

  Clock& clock_;
  std::optional<TimerId> id_;
  Task task_;
};

// Scheduled tasks in the order they fall due. Both clocks are built on it.
class TimerQueue {
 public:
  TimerId add(Time when, Task task) {
    const TimerId id{when, ++serial_};
    tasks_.emplace(id, std::move(task));
    return id;
  }
  void remove(TimerId id) { tasks_.erase(id); }

  // Time::max() if nothing is scheduled.
  [[nodiscard]] Time next_due() const {
    return tasks_.empty() ? Time::max() : tasks_.begin()->first.when;
  }
  void run_next() { tasks_.extract(tasks_.begin()).mapped()(); }

 private:
  std::map<TimerId, Task> tasks_;
  std::uint64_t serial_ = 0;
};

// A callback may destroy the object that called it. A Lifetime member lets the caller find out.
class Lifetime {
 public:
  using Watch = std::weak_ptr<const void>;

  Lifetime() = default;
  Lifetime(const Lifetime&) = delete;
  Lifetime& operator=(const Lifetime&) = delete;

  // Expires when the owner is destroyed.
  [[nodiscard]] Watch watch() const { return token_; }

 private:
  std::shared_ptr<const void> token_ = std::make_shared<char>();
};

}  // namespace minikafka
