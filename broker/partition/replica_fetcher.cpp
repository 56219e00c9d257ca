#include "broker/partition/replica_fetcher.h"

namespace minikafka {
namespace {

constexpr std::int32_t max_partition_bytes = 1 << 20;  // replica.fetch.max.bytes
constexpr std::int32_t response_budget = 10 << 20;     // replica.fetch.response.max.bytes

}  // namespace

ReplicaFetcher::ReplicaFetcher(BrokerContext& broker, const Address& leader)
    : broker_(broker),
      channel_(broker, leader,
               broker_channel_options("broker-" + std::to_string(broker.config.id.value) +
                                      "-fetcher-0")),
      timer_(broker.clock) {}

void ReplicaFetcher::assign(const std::vector<Replica*>& replicas) {
  std::map<TopicPartition, Follower, std::less<>> next;
  bool any_new = false;
  for (Replica* replica : replicas) {
    const Follower fresh{replica, replica->state().leader_epoch, replica->topic_id()};
    const auto old = followers_.find(replica->name());
    const bool same = old != followers_.end() && old->second.epoch == fresh.epoch &&
                      old->second.topic_id == fresh.topic_id;
    next[replica->name()] = same ? old->second : fresh;
    any_new |= !same;
  }
  followers_ = std::move(next);
  if (!any_new) return;
  // The answer to a fetch from an earlier epoch must not be applied in this one.
  if (channel_.in_flight() > 0) channel_.close();
  timer_.start(0us, [this] { fetch(); });
}

void ReplicaFetcher::fetch() {
  const Time now = broker_.clock.now();
  Duration wait = broker_.config.replica_fetch_wait_max;
  FetchRequest request{.replica_id = broker_.config.id,
                       .min_bytes = 1,
                       .max_bytes = response_budget,
                       .replica_epoch = broker_.epoch};
  request.topics.reserve(followers_.size());
  // An answer has a size limit, so partitions take turns at coming first.
  auto next = followers_.upper_bound(last_served_);
  for (std::size_t left = followers_.size(); left > 0; --left, ++next) {
    if (next == followers_.end()) next = followers_.begin();
    const auto& [name, follower] = *next;
    if (follower.not_before > now) {
      wait = std::min(wait, follower.not_before - now);
      continue;
    }
    // (1) `follower.epoch` is the leader that we believe in, and `latest()` the one that wrote our
    // last batch.
    Log& log = follower.replica->log();
    add_partition(request.topics, name.topic,
                  {name.index, follower.epoch, log.end_offset(), log.epochs().latest(),
                   max_partition_bytes, follower.topic_id, log.start_offset()});
  }
  if (request.topics.empty()) return timer_.start(wait, [this] { fetch(); });

  request.max_wait_ms = static_cast<std::int32_t>(to_millis(wait + 999us));
  channel_.call(std::move(request), broker_.config.replica_socket_timeout + wait,
                [this](const Result<FetchResponse>& response) { on_response(response); });
}

void ReplicaFetcher::on_response(const Result<FetchResponse>& response) {
  // After a broken connection, it is the channel that waits before the next attempt.
  if (!response) return fetch();

  // Most errors mean that the leader has not yet heard of the election, so start short.
  const Backoff backoff{1ms, broker_.config.replica_fetch_backoff};
  for (const auto& topic : response->topics) {
    for (const FetchResponse::Partition& answer : topic.partitions) {
      const auto found = followers_.find(PartitionKey(topic.name, answer.index));
      if (found == followers_.end()) continue;
      if (!answer.records.bytes.empty()) last_served_ = found->first;
      Follower& follower = found->second;
      // (2) An error delays only this partition. The others go on.
      follower.failures = follower.replica->follow(answer) ? 0 : follower.failures + 1;
      if (follower.failures == 0) continue;
      follower.not_before = broker_.clock.now() + backoff.after(follower.failures, broker_.random);
    }
  }
  fetch();
}

}  // namespace minikafka
