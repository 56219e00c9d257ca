// Virtual time. Nothing ever waits: the clock jumps to the next task that is due.
#pragma once

#include "common/runtime/clock.h"

namespace minikafka {

class SimulatedClock final : public Clock {
 public:
  [[nodiscard]] Time now() const override { return now_; }
  [[nodiscard]] Timestamp wall_time() const override {
    constexpr Timestamp new_year_2025 = 1'735'689'600'000;
    return new_year_2025 + to_millis(now_.time_since_epoch());
  }
  void schedule(Timer& timer, Duration delay) override { timers_.add(timer, now_ + delay); }

  // Runs one task. If none is due by the deadline, moves to the deadline and returns false.
  bool step(Time deadline) {
    const Time due = timers_.next_due();
    now_ = std::max(now_, std::min(due, deadline));
    if (due > deadline) return false;
    timers_.run_next();
    return true;
  }

 private:
  Time now_{};
  TimerQueue timers_;
};

}  // namespace minikafka
