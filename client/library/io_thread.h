// io_thread.h: lets an application's threads share a single-threaded core with a thread of its own.
//
// One lock stands for "the core's thread". This thread holds it whenever a timer or a socket calls
// the core, and an application's thread holds it for each of its calls. Those calls only change
// memory and set timers, so sockets are touched by this thread alone.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "common/native/event_loop.h"
#include "common/runtime/runtime.h"

namespace minikafka {

class IoThread final : private Clock, private Network {
 public:
  using Lock = std::unique_lock<std::mutex>;

  IoThread() = default;
  ~IoThread() override { stop(); }

  // Make the core with this, then start(). Call stop() before the core is destroyed.
  [[nodiscard]] Runtime runtime() { return {*this, *this, random_, events_}; }
  void start();
  void stop();

  [[nodiscard]] Lock lock() { return Lock(mutex_); }
  [[nodiscard]] bool is_this_thread() const;
  // For the application's own code, which must be free to call back. The caller holds the lock.
  void run_unlocked(const Task& task);

  // `done` is asked, under the lock, whenever the core has done something.
  void wait(Lock& lock, const std::function<bool()>& done);
  bool wait_until(Lock& lock, std::chrono::steady_clock::time_point deadline,
                  const std::function<bool()>& done);

  // Runs `begin` on this thread, giving it a callback, and waits for the value passed to that.
  template <class Value>
  Value await(const std::function<void(std::function<void(Value)>)>& begin) {
    std::optional<Value> result;
    await_task([&](const Task& finish) {
      begin([&result, finish](Value value) {
        result.emplace(std::move(value));
        finish();
      });
    });
    return std::move(*result);
  }
  void await_task(const std::function<void(const Task& finish)>& begin);

 private:
  class LockingConnection;

  [[nodiscard]] Time now() const override { return loop_.now(); }
  [[nodiscard]] Timestamp wall_time() const override { return loop_.wall_time(); }
  void schedule(Timer& timer, Duration delay) override;
  std::unique_ptr<Connection> connect(const Address& address) override;
  std::unique_ptr<Listener> listen(const Address& address, OnAccept on_accept) override;

  void run();

  EventLoop loop_;
  Random random_{seed_from_system()};
  Events events_;
  std::mutex mutex_;
  std::condition_variable progress_;
  TimerQueue timers_;
  Time asleep_until_ = Time::min();
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace minikafka
