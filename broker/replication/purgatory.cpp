#include "broker/replication/purgatory.h"

#include <utility>

namespace minikafka {

void Purgatory::park(std::vector<TopicPartition> partitions, Duration timeout, Attempt attempt) {
  if (attempt(timeout <= 0us)) return;
  const Ticket ticket = next_ticket_++;
  for (const TopicPartition& partition : partitions) watchers_[partition].push_back(ticket);
  auto& waiter = waiters_[ticket];
  waiter.reset(new Waiter{std::move(partitions), std::move(attempt), Timer(clock_)});
  waiter->timeout.start(timeout, [this, ticket] { retry(ticket, true); });
}

void Purgatory::wake(const TopicPartition& partition) {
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

void Purgatory::retry(Ticket ticket, bool expired) {
  const auto found = waiters_.find(ticket);
  if (found == waiters_.end() || !found->second->attempt(expired)) return;
  for (const TopicPartition& partition : found->second->partitions) {
    std::erase(watchers_[partition], ticket);
  }
  waiters_.erase(found);
}

}  // namespace minikafka
