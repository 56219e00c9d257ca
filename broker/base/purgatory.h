// purgatory.h: where requests wait. The name is Kafka's (DelayedOperationPurgatory).
//
// An acks=all write waits for the high watermark, and a fetch for new records. No thread is
// blocked. The handler leaves a function that tries to answer, and returns. Whoever changes a
// partition calls wake(), and the functions that wait for it try again.
#pragma once

#include <map>
#include <memory>
#include <utility>

#include "common/runtime/clock.h"

namespace minikafka {

class Purgatory {
 public:
  // Tries to finish the request, and says whether it did. When `expired`, it must.
  using Attempt = std::function<bool(bool expired)>;

  explicit Purgatory(Clock& clock) : clock_(clock), retry_timer_(clock) {}

  // Makes an attempt now, again whenever one of the partitions has changed, and at the timeout.
  void park(const std::vector<TopicPartition>& partitions, Duration timeout, Attempt attempt);
  // The attempts are made after the caller has returned, so that they see all of its changes.
  void wake(const TopicPartition& partition);

 private:
  using Ticket = std::uint64_t;  // Names a waiting request. A later one has a higher number.
  struct Waiter {
    explicit Waiter(Clock& clock) : timeout(clock) {}

    std::vector<std::vector<Ticket>*> lists;  // Those of watchers_ that have its ticket.
    Attempt attempt;
    Timer timeout;
  };

  void retry_woken();
  void retry(Ticket ticket, bool expired);

  Clock& clock_;
  Ticket next_ticket_ = 0;
  std::map<Ticket, Waiter> waiters_;
  std::map<TopicPartition, std::vector<Ticket>> watchers_;
  std::vector<Ticket> woken_;
  Timer retry_timer_;
};

}  // namespace minikafka
