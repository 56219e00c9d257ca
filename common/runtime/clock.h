// Time, as a node sees it. In the simulator it is virtual, and a minute passes in a millisecond.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>

#include "common/base/types.h"

namespace minikafka {

using Task = std::function<void()>;

class Timer;

class Clock {
 public:
  virtual ~Clock() = default;

  [[nodiscard]] virtual Time now() const = 0;
  [[nodiscard]] virtual Timestamp wall_time() const = 0;
  // Only a Timer calls this. The clock adds it to its TimerQueue.
  virtual void schedule(Timer& timer, Duration delay) = 0;
};

// The timers that wait. Those due at the same instant fire in the order in which they were added.
class TimerQueue {
 public:
  void add(Timer& timer, Time due);
  void remove(Timer& timer);

  // Time::max() if none waits.
  [[nodiscard]] Time next_due() const { return timers_.empty() ? Time::max() : timers_.back().due; }
  void run_next();

 private:
  struct Entry {
    Time due;
    Timer* timer;
  };
  // Where those that are due by this time begin.
  [[nodiscard]] std::vector<Entry>::iterator due_by(Time time);

  std::vector<Entry> timers_;  // The soonest is last, because most timers are short.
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
    task_.swap(task);
    interval_.reset();
    clock_.schedule(*this, std::max(delay, Duration::zero()));
  }

  // Like start(), unless the waiting task is due sooner.
  void start_no_later_than(Duration delay, Task task) {
    if (!waiting() || clock_.now() + delay < due_) start(delay, std::move(task));
  }

  void repeat(Duration interval, Task task) {
    start(interval, std::move(task));
    interval_ = interval;
  }

  void cancel() {
    if (waiting()) queue_->remove(*this);
  }

  [[nodiscard]] bool waiting() const { return queue_ != nullptr; }

 private:
  friend class TimerQueue;

  void fire() {
    const Task task = std::move(task_);  // The task may restart or destroy this timer.
    if (interval_) repeat(*interval_, task);
    task();
  }

  Clock& clock_;
  TimerQueue* queue_ = nullptr;
  Time due_;
  std::optional<Duration> interval_;
  Task task_;
};

// Any number of tasks, each with its own delay.
class Delays {
 public:
  explicit Delays(Clock& clock) : clock_(clock) {}

  void after(Duration delay, Task task) {
    const auto timer = timers_.emplace(timers_.end(), clock_);
    timer->start(delay, [this, timer, task = std::move(task)] {
      timers_.erase(timer);
      task();
    });
  }
  void cancel() { timers_.clear(); }

 private:
  Clock& clock_;
  std::list<Timer> timers_;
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
