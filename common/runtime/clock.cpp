#include "common/runtime/clock.h"

namespace minikafka {

std::vector<TimerQueue::Entry>::iterator TimerQueue::due_by(Time time) {
  const auto is_later = [time](const Entry& entry) { return entry.due > time; };
  // Nearly always the place is among the last few.
  const auto near = timers_.end() - std::min<std::ptrdiff_t>(std::ssize(timers_), 4);
  if (near != timers_.begin() && !is_later(*near)) {
    return std::partition_point(timers_.begin(), near, is_later);
  }
  auto place = timers_.end();
  while (place != near && !is_later(place[-1])) --place;
  return place;
}

void TimerQueue::add(Timer& timer, Time due) {
  timer.queue_ = this;
  timer.due_ = due;
  timers_.insert(due_by(due), {due, &timer});
}

void TimerQueue::remove(Timer& timer) {
  timer.queue_ = nullptr;
  timers_.erase(std::ranges::find(due_by(timer.due_), timers_.end(), &timer, &Entry::timer));
}

void TimerQueue::run_next() {
  Timer& timer = *timers_.back().timer;
  timers_.pop_back();
  timer.queue_ = nullptr;
  timer.fire();
}

}  // namespace minikafka
