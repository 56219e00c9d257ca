// Where requests wait: an acks=all write for the high watermark, a fetch for new records.
// The name is Kafka's (DelayedOperationPurgatory).
#pragma once

#include <map>
#include <memory>

#include "common/runtime/clock.h"

namespace minikafka {

class Purgatory {
 public:
  // Tries to finish the request, and says whether it did. When `expired`, it must.
  using Attempt = std::function<bool(bool expired)>;

  explicit Purgatory(Clock& clock) : clock_(clock), retry_timer_(clock) {}

  // Makes an attempt now, again whenever one of the partitions has changed, and at the timeout.
  void park(std::vector<TopicPartition> partitions, Duration timeout, Attempt attempt);
  // The attempts are made after the caller has returned, so that they see all of its changes.
  void wake(const TopicPartition& partition);

 private:
  using Ticket = std::uint64_t;
  struct Waiter {
    std::vector<TopicPartition> partitions;
    Attempt attempt;
    Timer timeout;
  };

  void retry(Ticket ticket, bool expired);

  Clock& clock_;
  Ticket next_ticket_ = 0;
  std::map<Ticket, std::unique_ptr<Waiter>> waiters_;
  std::map<TopicPartition, std::vector<Ticket>> watchers_;
  std::vector<Ticket> woken_;
  Timer retry_timer_;
};

}  // namespace minikafka
