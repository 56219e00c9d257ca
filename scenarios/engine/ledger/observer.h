// observer.h: looks at a cluster from outside.
//
//   who leads, who is in sync    from the controller's own log, also while it is dead
//   what a replica holds         from its segment files, likewise
//   the high watermark           from the leader, asked behind the proxy
//
// Invariant: it changes nothing, and never listens to events. So it can watch Apache Kafka too.
#pragma once

#include "scenarios/engine/ledger/cleaning_watch.h"
#include "scenarios/engine/stages/stage.h"

namespace minikafka {

// The cluster at one moment, with as much of each log as a picture can show.
struct Snapshot {
  struct Replica {
    BrokerId broker;
    NodeState state = NodeState::running;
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
  NodeState controller = NodeState::running;
  std::vector<LinkFault> links;
};

class Observer {
 public:
  explicit Observer(Stage& stage) : cleaning(stage), stage_(stage) {}

  [[nodiscard]] Stage& stage() { return stage_; }
  [[nodiscard]] bool is_running(const NodeName& node) const {
    return stage_.state(node) == NodeState::running;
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

  // From the files of the group's coordinator. None without a commit; nothing if nobody can tell.
  [[nodiscard]] std::optional<Offset> committed(const std::string& group,
                                                const TopicPartition& partition);

  [[nodiscard]] Snapshot snapshot();

  // For each client that has a coordinator, the partition whose leader that is.
  std::map<NodeName, TopicPartition> coordinated;
  CleaningWatch cleaning;
  LabelFinder find_labels;

 private:
  Stage& stage_;
  std::map<std::pair<TopicPartition, BrokerId>, ReplicaLog> logs_;
};

}  // namespace minikafka
