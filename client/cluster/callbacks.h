// The application's callbacks wait here, in order, and run when the client is between two steps.
// So they may call the client, or destroy it, and never find it half-way through a change.
#pragma once

#include <utility>

#include "common/base/lifetime.h"
#include "common/runtime/clock.h"

namespace minikafka {

class Callbacks {
 public:
  // Is given the callbacks to run. The library uses it to let go of its lock meanwhile.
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

}  // namespace minikafka
