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

}  // namespace minikafka
