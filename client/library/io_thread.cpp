#include "client/library/io_thread.h"

#include <atomic>
#include <stdexcept>

namespace minikafka {
namespace {

thread_local const IoThread* running_here = nullptr;

}  // namespace

// Takes the lock around each callback of a socket, so that the core sees only one thread at a time.
class IoThread::LockingConnection final : public Connection {
 public:
  LockingConnection(IoThread& owner, std::unique_ptr<Connection> inner)
      : owner_(owner), inner_(std::move(inner)) {}

  void receive(OnFrame on_frame) override { inner_->receive(locking(std::move(on_frame))); }
  // The write is slow, and waits until the lock is free for the application's threads again.
  void send(Bytes frame, std::function<void(bool)> on_sent) override {
    owner_.loop_.post([inner = std::weak_ptr(inner_), frame = std::move(frame),
                       on_sent = locking(std::move(on_sent))]() mutable {
      if (const auto open = inner.lock()) open->send(std::move(frame), std::move(on_sent));
    });
  }

 private:
  template <class Argument>
  std::function<void(Argument)> locking(std::function<void(Argument)> callback) {
    if (!callback) return nullptr;
    return [&owner = owner_, callback = std::move(callback)](Argument argument) {
      const Lock lock = owner.lock();
      callback(argument);
    };
  }

  IoThread& owner_;
  std::shared_ptr<Connection> inner_;
};

void IoThread::start() {
  thread_ = std::thread([this] { run(); });
}

void IoThread::stop() {
  if (!thread_.joinable()) return;
  loop_.post([this] { stopping_ = true; });
  thread_.join();
}

bool IoThread::is_this_thread() const { return running_here == this; }

// Each turn runs the timers that are due, under the lock. It then lets waiting threads look at what
// has changed, and sleeps without the lock until the next timer or until a socket has news.
void IoThread::run() {
  running_here = this;
  while (!stopping_) {
    Lock held = lock();
    asleep_until_ = Time::min();
    // Bounded, so that an application that keeps setting timers cannot starve the sockets.
    for (int ran = 0; ran < 16 && timers_.next_due() <= now(); ++ran) timers_.run_next();
    const Time wake = asleep_until_ = timers_.next_due();
    held.unlock();
    progress_.notify_all();
    loop_.step(wake);
  }
}

// An application's thread that sets an earlier timer than this thread sleeps for must wake it.
void IoThread::schedule(Timer& timer, Duration delay) {
  const Time when = now() + delay;
  if (when < asleep_until_ && !is_this_thread()) {
    asleep_until_ = Time::min();
    loop_.post([] {});
  }
  timers_.add(timer, when);
}

std::unique_ptr<Connection> IoThread::connect(const Address& address) {
  return std::make_unique<LockingConnection>(*this, loop_.connect(address));
}

std::unique_ptr<Listener> IoThread::listen(const Address& /*address*/, OnAccept /*on_accept*/) {
  throw std::logic_error("a client accepts no connections");
}

void IoThread::run_unlocked(const Task& task) {
  mutex_.unlock();
  try {
    task();
  } catch (...) {
    mutex_.lock();
    throw;
  }
  mutex_.lock();
}

void IoThread::wait(Lock& lock, const std::function<bool()>& done) { progress_.wait(lock, done); }

bool IoThread::wait_until(Lock& lock, std::chrono::steady_clock::time_point deadline,
                          const std::function<bool()>& done) {
  return progress_.wait_until(lock, deadline, done);
}

void IoThread::await_task(const std::function<void(const Task& finish)>& begin) {
  if (is_this_thread()) throw std::logic_error("a callback cannot wait for its own thread");
  std::atomic<bool> finished = false;
  Lock held = lock();
  Timer timer(*this);
  timer.start(0us, [&] { begin([&finished] { finished = true; }); });
  wait(held, [&] { return finished.load(); });
}

}  // namespace minikafka
