// Scheduled tasks in the order they fall due. Both clocks are built on it.
#pragma once

#include <map>

#include "common/runtime/clock.h"

namespace minikafka {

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

}  // namespace minikafka
