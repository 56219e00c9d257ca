#include "common/native/event_loop.h"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>

#include <random>

#include "common/native/serving.h"
#include "common/native/tcp.h"

namespace minikafka {

namespace asio = boost::asio;

struct EventLoop::Asio {
  asio::io_context context{1};
  asio::executor_work_guard<asio::io_context::executor_type> stay_awake{context.get_executor()};
  std::optional<asio::signal_set> signals;
};

EventLoop::EventLoop() : asio_(std::make_unique<Asio>()) {}
EventLoop::~EventLoop() = default;

Time EventLoop::now() const {
  return std::chrono::time_point_cast<Duration>(std::chrono::steady_clock::now());
}

Timestamp EventLoop::wall_time() const {
  return to_millis(
      std::chrono::duration_cast<Duration>(std::chrono::system_clock::now().time_since_epoch()));
}

void EventLoop::schedule(Timer& timer, Duration delay) { timers_.add(timer, now() + delay); }

std::unique_ptr<Connection> EventLoop::connect(const Address& address) {
  return tcp_connect(asio_->context, address);
}

std::unique_ptr<Listener> EventLoop::listen(const Address& address, OnAccept on_accept) {
  return tcp_listen(asio_->context, address, std::move(on_accept));
}

bool EventLoop::step(Time deadline) {
  const Time start = now();
  if (timers_.next_due() > start) {
    const Time wake = std::min({timers_.next_due(), deadline, start + 1h});
    if (wake > start) asio_->context.run_one_for(wake - start);
    if (wake <= start) asio_->context.poll_one();
  } else {
    // Sockets get their turn too, or a chain of timers could starve them.
    asio_->context.poll_one();
  }
  const Time woken = now();
  for (int ran = 0; ran < 64 && timers_.next_due() <= now(); ++ran) timers_.run_next();
  return woken < deadline;
}

bool EventLoop::run_until(const std::function<bool()>& done, Time deadline) {
  while (!done()) {
    if (!step(deadline)) return done();
  }
  return true;
}

void EventLoop::post(Task task) { asio::post(asio_->context, std::move(task)); }

void EventLoop::on_stop_signal(Task task) {
  on_stop_signal_ = std::move(task);
  if (asio_->signals) return;
  asio_->signals.emplace(asio_->context, SIGINT, SIGTERM);
  if (!ignores_hangup()) asio_->signals->add(SIGHUP);
  await_signal();
}

void EventLoop::await_signal() {
  asio_->signals->async_wait([this](const boost::system::error_code& error, int signal) {
    if (error) return;
    last_signal_ = signal;
    await_signal();
    on_stop_signal_();
  });
}

asio::io_context& EventLoop::context() { return asio_->context; }

std::uint64_t seed_from_system() {
  std::random_device device;
  return (std::uint64_t{device()} << 32) | device();
}

}  // namespace minikafka
