// The real world's clock and network, on Boost.Asio. This header keeps Asio out of its includers.
#pragma once

#include "common/runtime/clock.h"
#include "common/runtime/network.h"

namespace boost::asio {
class io_context;
}

namespace minikafka {

class EventLoop final : public Clock, public Network {
 public:
  EventLoop();
  ~EventLoop() override;

  [[nodiscard]] Time now() const override;
  [[nodiscard]] Timestamp wall_time() const override;
  void schedule(Timer& timer, Duration delay) override;

  std::unique_ptr<Connection> connect(const Address& address) override;
  std::unique_ptr<Listener> listen(const Address& address, OnAccept on_accept) override;

  // Runs what is ready, or sleeps until something is. Returns false once the deadline has passed.
  // Callbacks run only inside this call, and their exceptions leave through it.
  bool step(Time deadline = Time::max());

  // Steps until `done` says so, and returns false if the deadline came first.
  bool run_until(const std::function<bool()>& done, Time deadline = Time::max());

  // The one member that another thread may call.
  void post(Task task);

  // From now on SIGINT, SIGTERM and SIGHUP run this task instead of ending the process. Under
  // `nohup`, SIGHUP stays ignored.
  void on_stop_signal(Task task);
  [[nodiscard]] int last_signal() const { return last_signal_; }

  [[nodiscard]] boost::asio::io_context& context();

 private:
  struct Asio;
  void await_signal();

  std::unique_ptr<Asio> asio_;
  TimerQueue timers_;
  Task on_stop_signal_;
  int last_signal_ = 0;
};

// A seed for runs that need not repeat.
[[nodiscard]] std::uint64_t seed_from_system();

}  // namespace minikafka
