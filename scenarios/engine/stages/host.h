// What an operating system is to a node that lives in this process: its runtime, which can be
// frozen. While a host is paused no timer fires and no frame is delivered; they all wait.
#pragma once

#include "common/runtime/runtime.h"

namespace minikafka {

class Host final : Clock, Network {
 public:
  // The node connects through `outer` and listens on `inner`, behind the proxy.
  Host(Clock& clock, Network& outer, Network& inner, std::uint64_t seed, Events events);

  [[nodiscard]] Runtime runtime() { return {*this, *this, random_, events_}; }
  [[nodiscard]] bool paused() const { return paused_; }
  void pause() { paused_ = true; }
  void resume();
  // Runs the task next, or when the pause is over.
  void post(Task task) { posted_.after(0us, std::move(task)); }

  // If set, an exception from one of the node's callbacks ends here, and goes no further.
  std::function<void(const std::runtime_error&)> on_failure;
  // If set, it runs before each of the node's callbacks.
  Task on_activity;

 private:
  class PausableConnection;

  [[nodiscard]] Time now() const override { return clock_.now(); }
  [[nodiscard]] Timestamp wall_time() const override { return clock_.wall_time(); }
  void schedule(Timer& timer, Duration delay) override;
  std::unique_ptr<Connection> connect(const Address& address) override;
  std::unique_ptr<Listener> listen(const Address& address, OnAccept on_accept) override;

  void set_alarm();
  void run(auto&& callback);
  void run_on_resume(const Lifetime& owner, Task task);

  Clock& clock_;
  Network& outer_;
  Network& inner_;
  Random random_;
  Events events_;
  TimerQueue timers_;
  Timer alarm_{clock_};
  Delays posted_{*this};
  bool paused_ = false;
};

}  // namespace minikafka
