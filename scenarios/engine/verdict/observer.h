// Looks at a cluster from outside: the controller's decisions, the files, and what a leader says of
// its watermark. It never listens to a broker's events, so it can watch Apache Kafka too.
#pragma once

#include "scenarios/engine/stages/stage.h"
#include "scenarios/engine/verdict/replica_log.h"

namespace minikafka {

// The cluster at one moment, with as much of each log as a picture can show.
struct Snapshot {
  struct Replica {
    BrokerId broker;
    Stage::State state = Stage::State::running;
    bool thinks_it_leads = false;
    Offset end;
    std::vector<ListedRecord> tail;  // With the markers.
  };
  struct Partition {
    TopicPartition name;
    PartitionState decided;
    Offset high_watermark;  // None if no leader can say.
    std::vector<Replica> replicas;
    Offset last_stable_offset;
  };

  std::vector<Partition> partitions;
  Stage::State controller = Stage::State::running;
  std::vector<LinkFault> links;
};

class Observer {
 public:
  explicit Observer(Stage& stage) : stage_(stage) {}

  [[nodiscard]] Stage& stage() { return stage_; }
  [[nodiscard]] bool is_running(const NodeName& node) const {
    return stage_.state(node) == Stage::State::running;
  }

  // These go by the controller's latest decisions. The first leaves out the internal topics.
  [[nodiscard]] std::vector<TopicPartition> partitions();
  [[nodiscard]] std::vector<TopicPartition> partitions(const std::string& topic);
  [[nodiscard]] std::optional<PartitionState> decided(const TopicPartition& partition);
  [[nodiscard]] BrokerId leader(const TopicPartition& partition);

  // Nothing unless the leader is up, and knows that it leads.
  [[nodiscard]] std::optional<BrokerBelief> ask_leader(const TopicPartition& partition);
  // The reference lasts as long as the observer.
  [[nodiscard]] const ReplicaLog& log(const TopicPartition& partition, BrokerId broker);

  [[nodiscard]] Snapshot snapshot();

  // For each client that has a coordinator, the partition whose leader that is.
  std::map<NodeName, TopicPartition> coordinated;

 private:
  Stage& stage_;
  std::map<std::pair<TopicPartition, BrokerId>, ReplicaLog> logs_;
};

}  // namespace minikafka
