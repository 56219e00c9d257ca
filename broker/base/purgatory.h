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
  using Ticket = std::uint64_t;
  struct Waiter {
    explicit Waiter(Clock& clock) : timeout(clock) {}

    std::vector<std::vector<Ticket>*> lists;  // Those of watchers_ that have its ticket.
    Attempt attempt;
    Timer timeout;
  };

  void retry(Ticket ticket, bool expired);

  Clock& clock_;
  Ticket next_ticket_ = 0;
  std::map<Ticket, Waiter> waiters_;
  std::map<TopicPartition, std::vector<Ticket>> watchers_;
  std::vector<Ticket> woken_;
  Timer retry_timer_;
};

inline void Purgatory::park(const std::vector<TopicPartition>& partitions, Duration timeout,
                            Attempt attempt) {
  if (attempt(timeout <= 0us)) return;
  const Ticket ticket = next_ticket_++;
  Waiter& waiter = waiters_.try_emplace(waiters_.end(), ticket, clock_)->second;
  waiter.lists.reserve(partitions.size());
  for (const TopicPartition& partition : partitions) {
    waiter.lists.emplace_back(&watchers_[partition])->push_back(ticket);
  }
  waiter.attempt = std::move(attempt);
  waiter.timeout.start(timeout, [this, ticket] { retry(ticket, true); });
}

inline void Purgatory::wake(const TopicPartition& partition) {
  const auto found = watchers_.find(partition);
  if (found == watchers_.end() || found->second.empty()) return;
  woken_.insert(woken_.end(), found->second.begin(), found->second.end());
  if (retry_timer_.waiting()) return;
  retry_timer_.start(0us, [this] {
    std::vector<Ticket> tickets = std::exchange(woken_, {});
    std::ranges::sort(tickets);
    tickets.erase(std::unique(tickets.begin(), tickets.end()), tickets.end());
    for (const Ticket ticket : tickets) retry(ticket, false);
  });
}

inline void Purgatory::retry(Ticket ticket, bool expired) {
  const auto found = waiters_.find(ticket);
  if (found == waiters_.end() || !found->second.attempt(expired)) return;
  for (std::vector<Ticket>* list : found->second.lists) std::erase(*list, ticket);
  waiters_.erase(found);
}

}  // namespace minikafka
