// replicas.cpp: how a broker does what the controller has decided.
//
// The controller sends no orders. Each time that the broker has read more of the controller's log,
// it compares all that it holds with what it should hold:
//
//   (1) Remove the logs of deleted topics.
//   (2) Open or create a log for each partition that is assigned to this broker.
//   (3) Tell each replica its state, so that it leads or follows (replica.cpp).
//   (4) Keep one fetcher for each broker that leads something that this one follows.
//
// No step needs to know what has changed. So a broker that crashes between two of them needs no
// repair: after its start it makes the same comparison.
#include "broker/partition/replicas.h"

#include "broker/log/log_events.h"

namespace minikafka {

Replicas::Replicas(BrokerContext& broker, BrokerEpoch clean_shutdown_epoch)
    : broker_(broker),
      store_(broker.disk, broker.events, clean_shutdown_epoch),
      shrink_timer_(broker.clock),
      checkpoint_timer_(broker.clock),
      retention_timer_(broker.clock),
      compaction_timer_(broker.clock) {
  const Settings& settings = broker.config.settings;
  // So a follower that stops fetching is dropped after one to one and a half times the limit.
  shrink_timer_.repeat(broker.config.replica_lag_time_max / 2, [this] {
    for (const auto& [name, replica] : replicas_) {
      if (replica->leadership() != nullptr) replica->leadership()->drop_lagging_followers();
    }
  });
  checkpoint_timer_.repeat(settings.millis("replica.high.watermark.checkpoint.interval.ms"),
                           [this] { save_high_watermarks(); });
  retention_timer_.repeat(settings.millis("log.retention.check.interval.ms"),
                          [this] { clean_logs(); });
  compact_logs();
}

void Replicas::on_metadata() {
  has_metadata_ = true;
  // (1) A request that waits for such a partition is woken, and finds that it is gone.
  store_.remove_if(std::bind_front(&ClusterMetadata::was_deleted, &broker_.metadata));
  std::erase_if(replicas_, [this](const auto& entry) {
    const auto& [name, replica] = entry;
    if (!broker_.metadata.was_deleted(name.topic, replica->topic_id())) return false;
    store_.remove(name, replica->log());
    broker_.purgatory.wake(name);
    return true;
  });

  const Settings defaults = broker_.metadata.with_cluster_defaults(broker_.config.settings);
  for (const auto& [topic_name, topic] : broker_.metadata.topics) {
    const TopicConfig config(topic.configs, defaults);
    for (std::int32_t index = 0; index < std::ssize(topic.partitions); ++index) {
      const PartitionState& state = topic.partitions[index];
      if (!contains(state.replicas, broker_.config.id)) continue;
      const TopicPartition name{topic_name, index};
      // (2) The saved watermark may be behind. It catches up once the replicas have fetched.
      if (!replicas_.contains(name)) {
        std::unique_ptr<Log> log = store_.take(name, topic.id);
        replicas_[name] =
            std::make_unique<Replica>(broker_, name, topic.id, std::move(log),
                                      store_.checkpoints().high_watermark(name), config);
      }
      replicas_[name]->update(state, config);  // (3)
    }
  }
  assign_fetchers();
}

std::vector<LogReport> Replicas::logs_to_compare() const {
  std::vector<LogReport> logs;
  for (const auto& [name, replica] : replicas_) {
    if (!replica->state().has_no_candidate()) continue;
    logs.push_back(report_of(name, replica->topic_id(), replica->log()));
  }
  return logs;
}

// (4) A leader that has come back at another address gets a new fetcher.
void Replicas::assign_fetchers() {
  std::map<BrokerId, std::vector<Replica*>> by_leader;
  for (const auto& [name, replica] : replicas_) {
    const BrokerId leader = replica->state().leader;
    if (leader.known() && leader != broker_.config.id) by_leader[leader].push_back(replica.get());
  }
  std::erase_if(fetchers_, [&](const auto& entry) { return !by_leader.contains(entry.first); });
  for (const auto& [leader, followers] : by_leader) {
    const BrokerRegistration& registration = broker_.metadata.brokers.at(leader);
    const Address address{registration.host, static_cast<std::uint16_t>(registration.port)};
    std::unique_ptr<ReplicaFetcher>& fetcher = fetchers_[leader];
    if (!fetcher || fetcher->leader() != address) {
      fetcher = std::make_unique<ReplicaFetcher>(broker_, address);
    }
    fetcher->assign(followers);
  }
}

Replica* Replicas::find(PartitionKey partition) const {
  const auto found = replicas_.find(partition);
  return found == replicas_.end() ? nullptr : found->second.get();
}

Result<Replica*> Replicas::find_leader(PartitionKey partition, LeaderEpoch believed) const {
  Replica* replica = find(partition);
  if (replica == nullptr) {
    return broker_.metadata.partition(partition) == nullptr ? ErrorCode::unknown_topic_or_partition
                                                            : ErrorCode::not_leader_or_follower;
  }
  const LeaderEpoch ours = replica->state().leader_epoch;
  if (believed.known() && believed < ours) return ErrorCode::fenced_leader_epoch;
  if (believed > ours) return ErrorCode::unknown_leader_epoch;
  if (replica->leadership() == nullptr) return ErrorCode::not_leader_or_follower;
  return replica;
}

void Replicas::save_high_watermarks() {
  // Until then there are no replicas, and an empty list would replace the saved one.
  if (!has_metadata_) return;
  Checkpoints::Watermarks watermarks;
  for (const auto& [name, replica] : replicas_) watermarks[name] = replica->high_watermark();
  store_.checkpoints().save_high_watermarks(std::move(watermarks));
}

void Replicas::clean_logs() {
  const Timestamp idle_since =
      broker_.clock.wall_time() - broker_.config.settings.integer("producer.id.expiration.ms");
  for (const auto& [name, replica] : replicas_) {
    replica->apply_retention();
    Log& log = replica->log();
    for (const ProducerId id : log.producers().forget_idle_since(idle_since, log.transactions())) {
      broker_.events.emit(ProducerIdExpired{name, id});
    }
  }
}

// One step for one log at a time, so that requests are served in between.
void Replicas::compact_logs() {
  const bool busy = std::ranges::any_of(
      replicas_, [](const auto& entry) { return entry.second->compact_some(); });
  compaction_timer_.start(busy ? 100us : broker_.config.settings.millis("log.cleaner.backoff.ms"),
                          [this] { compact_logs(); });
}

// The logs are synced before the checkpoints say where they end. So a crash in between cannot
// leave a checkpoint that promises more than the disk has.
void Replicas::close() {
  fetchers_.clear();
  store_.close_untaken();
  std::vector<LogReport> logs = store_.untaken();
  for (const auto& [name, replica] : replicas_) {
    replica->log().close();
    logs.push_back(report_of(name, replica->topic_id(), replica->log()));
  }
  save_high_watermarks();
  store_.checkpoints().save_closed_logs(broker_.epoch, logs);
}

}  // namespace minikafka
