// Any number of tasks to be run later. Like a Timer's one task, they die with their owner.
#pragma once

#include <list>

#include "common/runtime/clock.h"

namespace minikafka {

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

}  // namespace minikafka
