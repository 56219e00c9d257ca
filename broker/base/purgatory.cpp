#include "broker/base/purgatory.h"

namespace minikafka {

void Purgatory::park(const std::vector<TopicPartition>& partitions, Duration timeout,
                     Attempt attempt) {
  if (attempt(timeout <= 0us)) return;
  const Ticket ticket = next_ticket_++;
  Waiter& waiter = waiters_.try_emplace(waiters_.end(), ticket, clock_)->second;
  waiter.lists.reserve(partitions.size());
  for (const TopicPartition& partition : partitions) {
    std::vector<Ticket>& watchers = watchers_[partition];
    watchers.push_back(ticket);
    waiter.lists.push_back(&watchers);  // So that retry() can take the ticket out again.
  }
  waiter.attempt = std::move(attempt);
  waiter.timeout.start(timeout, [this, ticket] { retry(ticket, true); });
}

void Purgatory::wake(const TopicPartition& partition) {
  const auto found = watchers_.find(partition);
  if (found == watchers_.end() || found->second.empty()) return;
  woken_.insert(woken_.end(), found->second.begin(), found->second.end());
  if (retry_timer_.waiting()) return;
  retry_timer_.start(0us, [this] { retry_woken(); });
}

// Oldest first, and once each, however many of a request's partitions have changed.
void Purgatory::retry_woken() {
  std::vector<Ticket> tickets = std::exchange(woken_, {});
  std::ranges::sort(tickets);
  tickets.erase(std::unique(tickets.begin(), tickets.end()), tickets.end());
  for (const Ticket ticket : tickets) retry(ticket, false);
}

void Purgatory::retry(Ticket ticket, bool expired) {
  const auto found = waiters_.find(ticket);
  if (found == waiters_.end() || !found->second.attempt(expired)) return;
  for (std::vector<Ticket>* list : found->second.lists) std::erase(*list, ticket);
  waiters_.erase(found);
}

}  // namespace minikafka
