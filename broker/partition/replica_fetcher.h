// replica_fetcher.h: how followers copy from one leader.
//
// Leaders never push. A follower asks for whatever lies beyond the end of its log, the leader holds
// the request until there is something, and the follower asks again. The new request's offset is
// the acknowledgement of the old one's records.
//
//   (1) Ask from the end of our log, and name the leader epoch of our last batch.
//   (2) The leader compares that with its own log (truncation.h), and answers one of three things:
//         "our logs diverge here"     Replica::truncate cuts ours
//         "I have deleted that far"   our log starts again, at the leader's start
//         batches, and the watermark  we append them
//   (3) Go to (1).
//
// A follower that has restarted, or has a new leader, does nothing special. Its first fetch is
// checked like every other, and that is where it loses the records that the leader never had.
//
// In Kafka: ReplicaFetcherThread.
// Lesson:   first-record.
#pragma once

#include "broker/partition/replica.h"

namespace minikafka {

class ReplicaFetcher {
 public:
  ReplicaFetcher(BrokerContext& broker, const Address& leader);

  [[nodiscard]] const Address& leader() const { return channel_.address(); }
  // The replicas that follow this leader. Call it again before one of them is destroyed.
  void assign(const std::vector<Replica*>& replicas);

 private:
  struct Follower {
    Replica* replica = nullptr;
    LeaderEpoch epoch;
    Uuid topic_id{};
    std::int64_t failures = 0;
    Time not_before{};
  };

  void fetch();
  void on_response(const Result<FetchResponse>& response);

  BrokerContext& broker_;
  Channel channel_;
  std::map<TopicPartition, Follower, std::less<>> followers_;
  TopicPartition last_served_;  // The last partition that an answer had records for.
  Timer timer_;
};

constexpr std::int32_t max_partition_bytes = 1 << 20;  // replica.fetch.max.bytes
constexpr std::int32_t response_budget = 10 << 20;     // replica.fetch.response.max.bytes

inline ReplicaFetcher::ReplicaFetcher(BrokerContext& broker, const Address& leader)
    : broker_(broker),
      channel_(broker, leader,
               broker_channel_options("broker-" + std::to_string(broker.config.id.value) +
                                      "-fetcher-0")),
      timer_(broker.clock) {}

inline void ReplicaFetcher::assign(const std::vector<Replica*>& replicas) {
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

inline void ReplicaFetcher::fetch() {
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

inline void ReplicaFetcher::on_response(const Result<FetchResponse>& response) {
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
