// The controller's care of partitions: it applies the rules for the ISR and for elections, and
// says what it decided. In Kafka: ReplicationControlManager.
#pragma once

#include "broker/controller/election.h"
#include "broker/controller/metadata_log.h"

namespace minikafka {

class PartitionControl {
 public:
  PartitionControl(Runtime runtime, const NodeConfig& config, MetadataLog& log);

  // Records a broker's new standing together with all that follows from it, as one decision.
  // A broker that may have lost data also stops being an eligible leader replica.
  void update_broker(const BrokerRegistration& broker, bool may_have_lost_data = false);

  [[nodiscard]] ErrorCode alter_partition(const AlterPartitionRequest& request);
  [[nodiscard]] ElectLeadersResponse elect_leaders(const ElectLeadersRequest& request);

 private:
  struct Revision {
    BrokerIds isr;
    BrokerIds active;
    BrokerId disqualified;
    ElectionPolicy policy;
  };

  // Adds the partition's next state to `change`, if it differs, and returns it.
  PartitionState revise(const TopicPartition& name, const Revision& revision,
                        MetadataChange& change);
  [[nodiscard]] ErrorCode elect_on_request(const TopicPartition& name, bool unclean,
                                           MetadataChange& change);
  void hold_periodic_elections();
  void commit(const MetadataChange& change);
  [[nodiscard]] std::vector<TopicPartition> all_partitions() const;

  Events& events_;
  const NodeConfig& config_;
  MetadataLog& log_;
  const ClusterMetadata& cluster_;
  Timer election_timer_;
};

}  // namespace minikafka
