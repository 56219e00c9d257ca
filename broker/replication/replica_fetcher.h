// replica_fetcher.h: how followers copy from one leader.
//
// Leaders never push. A follower asks for whatever lies beyond the end of its log, the leader holds
// the request until there is something, and the follower asks again. The new request's offset is
// the acknowledgement of the old one's records.
//
// In Kafka: ReplicaFetcherThread.
// Lesson:   first-record.
#pragma once

#include "broker/replication/replica.h"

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
  std::map<TopicPartition, Follower> followers_;
  TopicPartition last_served_;  // The last partition that an answer had records for.
  Timer timer_;
};

}  // namespace minikafka
