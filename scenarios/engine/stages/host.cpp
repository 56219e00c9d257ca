#include "scenarios/engine/stages/host.h"

#include "common/base/queue.h"

namespace minikafka {

void Host::run(auto&& callback) {
  if (on_activity) on_activity();
  try {
    callback();
  } catch (const std::runtime_error& failure) {
    if (!on_failure) throw;
    on_failure(failure);
  }
}

// What arrives during a pause is kept until its end, as a socket's buffer would keep it.
class Host::PausableConnection final : public Connection {
 public:
  PausableConnection(Host& host, std::unique_ptr<Connection> real)
      : host_(host), real_(std::move(real)) {}

  void receive(OnFrame on_frame) override {
    on_frame_.swap(on_frame);
    real_->receive([this](std::optional<BytesView> frame) {
      if (!host_.paused_) return deliver(frame);
      host_.run_on_resume(lifetime_, [this, kept = std::optional<Bytes>(frame)] { deliver(kept); });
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

Host::Host(Clock& clock, Network& outer, Network& inner, std::uint64_t seed, Events events)
    : clock_(clock), outer_(outer), inner_(inner), random_(seed), events_(std::move(events)) {}

void Host::resume() {
  paused_ = false;
  set_alarm();
}

void Host::schedule(Timer& timer, Duration delay) {
  timers_.add(timer, now() + delay);
  set_alarm();
}

// The node's timers wait in the host's own queue, and one timer of the real clock runs them. A
// pause only has to ignore that one.
void Host::set_alarm() {
  if (paused_ || timers_.next_due() == Time::max()) return;
  alarm_.start_no_later_than(timers_.next_due() - now(), [this] {
    if (!paused_ && timers_.next_due() <= now()) run([this] { timers_.run_next(); });
    set_alarm();
  });
}

void Host::run_on_resume(const Lifetime& owner, Task task) {
  post([watch = owner.watch(), task = std::move(task)] {
    if (!watch.expired()) task();
  });
}

std::unique_ptr<Connection> Host::connect(const Address& address) {
  return std::make_unique<PausableConnection>(*this, outer_.connect(address));
}

// A paused process still gets connections: the kernel accepts them on its behalf.
std::unique_ptr<Listener> Host::listen(const Address& address, OnAccept on_accept) {
  return inner_.listen(address, [this, on_accept](std::unique_ptr<Connection> caller) {
    on_accept(std::make_unique<PausableConnection>(*this, std::move(caller)));
  });
}

}  // namespace minikafka
