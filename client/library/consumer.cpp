// The public consumer. Each call takes the lock of its IoThread and calls the core, which never
// blocks. A call that must wait gives the lock up meanwhile, so that fetches and heartbeats go on.
#include "minikafka/consumer.h"

#include "client/consumer/consumer_core.h"
#include "client/library/io_thread.h"
#include "common/base/format.h"

namespace minikafka {

using std::chrono::steady_clock;

namespace {

std::string why_poll_failed(ErrorCode error) {
  switch (error) {
    case ErrorCode::fenced_instance_id:
      return "another consumer has joined with this group.instance.id";
    case ErrorCode::unreleased_instance_id:
      return "a member with this group.instance.id is running, or has crashed within its session";
    case ErrorCode::group_id_not_found:
      return "the group has members with group.protocol=classic, or is gone";
    case ErrorCode::inconsistent_group_protocol:
      return "the group's members have another group.protocol, or another assignor";
    default: return "cannot read";
  }
}

}  // namespace

struct Consumer::Shell {
  explicit Shell(const Properties& properties)
      : core(thread.runtime(), Settings(Scope::consumer, properties)) {
    core.on_available([this] { available = true; });
    thread.start();
  }
  ~Shell() { thread.stop(); }

  // Held during each call.
  IoThread::Lock lock() {
    if (closed) throw std::logic_error("this consumer is closed");
    return thread.lock();
  }

  void require_assigned(const TopicPartition& partition) const {
    if (contains(core.assignment(), partition)) return;
    throw InputError(fmt::format("{} is not assigned to this consumer", partition));
  }

  // A listener runs without the lock, so that it may call the consumer.
  auto unlocking(const decltype(RebalanceListener::on_assigned)& callback) {
    return [this, callback](const std::vector<TopicPartition>& partitions) {
      try {
        if (callback) thread.run_unlocked([&] { callback(partitions); });
      } catch (...) {
        thrown = std::current_exception();
      }
    };
  }

  // What a listener throws waits until the core has finished its step.
  void rethrow() {
    if (thrown) std::rethrow_exception(std::exchange(thrown, nullptr));
  }

  IoThread thread;
  ConsumerCore core;
  std::exception_ptr thrown;
  bool available = false;
  bool closed = false;
};

Consumer::Consumer(const Properties& properties) : shell_(std::make_unique<Shell>(properties)) {}

Consumer::~Consumer() { close(); }

void Consumer::assign(const std::vector<TopicPartition>& partitions) {
  const IoThread::Lock lock = shell_->lock();
  shell_->core.assign(partitions);
}

void Consumer::assign_topic(const std::string& topic) {
  const IoThread::Lock lock = shell_->lock();
  shell_->core.assign_topic(topic);
}

void Consumer::subscribe(const std::vector<std::string>& topics,
                         const RebalanceListener& listener) {
  const IoThread::Lock lock = shell_->lock();
  shell_->core.subscribe(
      topics, {shell_->unlocking(listener.on_assigned), shell_->unlocking(listener.on_revoked)});
}

std::vector<TopicPartition> Consumer::assignment() const {
  const IoThread::Lock lock = shell_->lock();
  return shell_->core.assignment();
}

std::vector<ConsumerRecord> Consumer::poll(std::chrono::milliseconds timeout) {
  constexpr std::chrono::milliseconds a_year = 24h * 365;
  const steady_clock::time_point deadline = steady_clock::now() + std::min(timeout, a_year);
  IoThread::Lock lock = shell_->lock();
  do {
    shell_->available = false;
    Result<std::vector<ConsumerRecord>> records = shell_->core.poll();
    shell_->rethrow();
    if (!records) throw KafkaError(records.error(), why_poll_failed(records.error()));
    if (!records->empty()) return std::move(*records);
  } while (shell_->thread.wait_until(lock, deadline, [&] { return shell_->available; }));
  return {};
}

std::int64_t Consumer::position(const TopicPartition& partition) {
  IoThread::Lock lock = shell_->lock();
  const ConsumerCore& core = shell_->core;
  shell_->require_assigned(partition);
  if (!shell_->thread.wait_until(lock, steady_clock::now() + core.config().api_timeout,
                                 [&] { return core.position(partition).known(); })) {
    throw KafkaError(ErrorCode::request_timed_out, fmt::format("no position in {}", partition));
  }
  return core.position(partition).value;
}

Positions Consumer::positions() const {
  const IoThread::Lock lock = shell_->lock();
  return shell_->core.positions();
}

void Consumer::seek(const TopicPartition& partition, std::int64_t offset) {
  const IoThread::Lock lock = shell_->lock();
  shell_->require_assigned(partition);
  if (offset < 0) throw InputError("an offset cannot be negative");
  shell_->core.seek(partition, Offset(offset));
}

void Consumer::seek_to_committed() {
  const IoThread::Lock lock = shell_->lock();
  shell_->core.seek_to_committed();
}

void Consumer::commit() { commit(positions()); }

void Consumer::commit(const Positions& positions) {
  IoThread::Lock lock = shell_->lock();
  std::optional<ErrorCode> outcome;
  shell_->core.commit(positions, [&](ErrorCode error) { outcome = error; });
  shell_->thread.wait(lock, [&] { return outcome.has_value(); });
  if (outcome != ErrorCode::none) throw KafkaError(*outcome, "cannot commit");
}

GroupMembership Consumer::membership() const {
  const IoThread::Lock lock = shell_->lock();
  return shell_->core.membership();
}

Obstacles Consumer::obstacles() const {
  const IoThread::Lock lock = shell_->thread.lock();
  return shell_->core.obstacles();
}

void Consumer::close() {
  if (shell_->closed) return;
  IoThread::Lock lock = shell_->lock();
  shell_->core.close([this] { shell_->closed = true; });
  shell_->thread.wait(lock, [&] { return shell_->closed; });
}

}  // namespace minikafka
