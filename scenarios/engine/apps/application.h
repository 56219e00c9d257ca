// What the applications share. Like the clients that they use, they run on one thread, see
// the world only through a Runtime and a Disk, and crash by being destroyed.
#pragma once

#include "client/consumer/consumer_core.h"
#include "client/producer/producer_core.h"
#include "scenarios/engine/script/script.h"

namespace minikafka {

// What an application tells the script that runs it. A real application would have none of this.
class ApplicationHooks {
 public:
  virtual ~ApplicationHooks() = default;

  // Runs `next`, unless the script crashes the application here; after a pause, it runs late.
  virtual void reach(Point point, const std::string& value, Task next,
                     std::source_location where = std::source_location::current()) = 0;

  // Whether the script has said that this record is one that the application cannot handle.
  [[nodiscard]] virtual bool is_poison(const ConsumerRecord& record) const = 0;

  // These are for the verdict.
  virtual void note_read(const ConsumerRecord& record) = 0;
  // Its group has given it these partitions, or has taken them.
  virtual void note_rebalance(bool given, const std::vector<TopicPartition>& partitions) = 0;
  virtual void note_error(ErrorCode error) = 0;
  // The application has finished with all that lies before these offsets.
  virtual void note_progress(const Positions& positions) = 0;
};

class Application {
 public:
  Application(Runtime runtime, ApplicationHooks& hooks) : runtime_(runtime), hooks_(hooks) {}
  virtual ~Application() = default;

  [[nodiscard]] virtual bool ready() const { return true; }
  // Whether it has unfinished work, which it will finish without being told to.
  [[nodiscard]] virtual bool busy() const { return false; }
  // Whether an error keeps it from reading on.
  [[nodiscard]] virtual bool stopped() const { return false; }
  // Where it reads.
  [[nodiscard]] virtual Positions positions() const { return {}; }
  [[nodiscard]] virtual Obstacles obstacles() const { return {}; }
  virtual void close(Task on_closed) { on_closed(); }

 protected:
  // `on_change` hears whether it has its share of the group's partitions.
  void join_group(ConsumerCore& consumer, const std::string& topic,
                  std::function<void(bool joined)> on_change) {
    const auto note = [this, on_change](bool joined, const auto& partitions) {
      on_change(joined);
      hooks_.note_rebalance(joined, partitions);
    };
    consumer.subscribe({topic}, {.on_assigned = std::bind_front(note, true),
                                 .on_revoked = std::bind_front(note, false)});
  }

  Runtime runtime_;
  ApplicationHooks& hooks_;
};

// A record's value is its label, which the verdict follows, so all that this transformation does is
// to add a header.
[[nodiscard]] inline ProducerRecord transform(const ConsumerRecord& input, std::string topic) {
  return {.topic = std::move(topic),
          .key = input.key,
          .value = input.value,
          .headers = {{"input-offset", std::to_string(input.offset)}}};
}

// After a timeout a transactional call may still take effect, so nothing else may be tried in its
// place. This repeats it until it has an outcome.
inline void until_answered(const std::function<void(OnTransactionResult)>& call,
                           const OnTransactionResult& on_outcome) {
  call([call, on_outcome](TransactionResult result) {
    result.remedy == Remedy::retry ? until_answered(call, on_outcome) : on_outcome(result);
  });
}

}  // namespace minikafka
