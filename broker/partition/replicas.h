// All the replicas on one broker. It keeps them, and their fetchers, in step with the controller's
// log, and does their periodic work. In Kafka: ReplicaManager.
#pragma once

#include "broker/log/log_store.h"
#include "broker/partition/replica_fetcher.h"

namespace minikafka {

class Replicas {
 public:
  Replicas(BrokerContext& broker, BrokerEpoch clean_shutdown_epoch);

  void on_metadata();

  [[nodiscard]] std::vector<LogReport> logs_at_start() const { return store_.report(); }
  [[nodiscard]] bool lost_power() const { return store_.lost_power(); }
  // Those of partitions for which the controller has no candidate.
  [[nodiscard]] std::vector<LogReport> logs_to_compare() const;

  // Null if this broker holds no copy.
  [[nodiscard]] Replica* find(PartitionKey partition) const;
  // The replica, if this broker leads it. A caller that names the leader epoch it believes in is
  // refused when either side is out of date.
  [[nodiscard]] Result<Replica*> find_leader(PartitionKey partition,
                                             LeaderEpoch believed = {}) const;

  // Makes everything on disk safe, for a clean shutdown.
  void close();

 private:
  void assign_fetchers();
  void save_high_watermarks();
  void clean_logs();
  void compact_logs();

  BrokerContext& broker_;
  LogStore store_;
  std::map<TopicPartition, std::unique_ptr<Replica>, std::less<>> replicas_;
  std::map<BrokerId, std::unique_ptr<ReplicaFetcher>> fetchers_;
  bool has_metadata_ = false;
  Timer shrink_timer_;
  Timer checkpoint_timer_;
  Timer retention_timer_;
  Timer compaction_timer_;
};

}  // namespace minikafka
