// What an operating system is to a node that lives in this process: its runtime, which can be
// frozen. While a host is paused no timer fires and no frame is delivered; they all wait.
#pragma once

#include "common/base/queue.h"
#include "common/runtime/runtime.h"

namespace minikafka {

class Host final : Clock, Network {
 public:
  // The node connects through `outer` and listens on `inner`, behind the proxy.
  Host(Clock& clock, Network& outer, Network& inner, std::uint64_t seed, Events events)
      : clock_(clock), outer_(outer), inner_(inner), random_(seed), events_(std::move(events)) {}

  [[nodiscard]] Runtime runtime() { return {*this, *this, random_, events_}; }
  [[nodiscard]] bool paused() const { return paused_; }
  void pause() { paused_ = true; }
  void resume() {
    paused_ = false;
    set_alarm();
  }

  // Runs the task next, or when the pause is over.
  void post(Task task) { posted_.after(0us, std::move(task)); }

  // If set, an exception from one of the node's callbacks ends here, and goes no further.
  std::function<void(const std::runtime_error&)> on_failure;
  // If set, it runs before each of the node's callbacks.
  Task on_activity;

 private:
  // What arrives during a pause is kept until its end, as a socket's buffer would keep it.
  class PausableConnection final : public Connection {
   public:
    PausableConnection(Host& host, std::unique_ptr<Connection> real)
        : host_(host), real_(std::move(real)) {}

    void receive(OnFrame on_frame) override {
      on_frame_.swap(on_frame);
      real_->receive([this](std::optional<BytesView> frame) {
        if (!host_.paused_) return deliver(frame);
        host_.run_on_resume(lifetime_,
                            [this, kept = std::optional<Bytes>(frame)] { deliver(kept); });
      });
    }

    void send(Bytes frame, std::function<void(bool)> on_sent) override {
      if (!on_sent) return real_->send(std::move(frame), nullptr);
      unconfirmed_.push_back(std::move(on_sent));
      real_->send(std::move(frame), [this](bool sent) {
        const auto confirm = unconfirmed_.take_front();
        if (!host_.paused_) return host_.run([&] { confirm(sent); });
        host_.run_on_resume(lifetime_, [confirm, sent] { confirm(sent); });
      });
    }

   private:
    void deliver(std::optional<BytesView> frame) {
      const OnFrame on_frame = std::move(on_frame_);
      host_.run([&] { on_frame(frame); });
    }

    Host& host_;
    std::unique_ptr<Connection> real_;
    OnFrame on_frame_;
    Queue<std::function<void(bool)>> unconfirmed_;
    Lifetime lifetime_;
  };

  [[nodiscard]] Time now() const override { return clock_.now(); }
  [[nodiscard]] Timestamp wall_time() const override { return clock_.wall_time(); }
  void schedule(Timer& timer, Duration delay) override {
    timers_.add(timer, now() + delay);
    set_alarm();
  }

  std::unique_ptr<Connection> connect(const Address& address) override {
    return std::make_unique<PausableConnection>(*this, outer_.connect(address));
  }

  // A paused process still gets connections: the kernel accepts them on its behalf.
  std::unique_ptr<Listener> listen(const Address& address, OnAccept on_accept) override {
    return inner_.listen(address, [this, on_accept](std::unique_ptr<Connection> caller) {
      on_accept(std::make_unique<PausableConnection>(*this, std::move(caller)));
    });
  }

  // The node's timers wait in the host's own queue, and one timer of the real clock runs them. A
  // pause only has to ignore that one.
  void set_alarm() {
    if (paused_ || timers_.next_due() == Time::max()) return;
    alarm_.start_no_later_than(timers_.next_due() - now(), [this] {
      if (!paused_ && timers_.next_due() <= now()) run([this] { timers_.run_next(); });
      set_alarm();
    });
  }

  void run(auto&& callback) {
    if (on_activity) on_activity();
    try {
      callback();
    } catch (const std::runtime_error& failure) {
      if (!on_failure) throw;
      on_failure(failure);
    }
  }

  void run_on_resume(const Lifetime& owner, Task task) {
    post([watch = owner.watch(), task = std::move(task)] {
      if (!watch.expired()) task();
    });
  }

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
