// Reads the decisions of Apache Kafka's controller from its log, into our own picture of a cluster.
// The log can be read while the controller is dead, and no zombie broker can colour it.
//
// In Kafka: the schemas in metadata/src/main/resources/common/metadata.
#pragma once

#include "broker/controller/cluster_metadata.h"

namespace minikafka {

class KafkaMetadata {
 public:
  void replay(BytesView batches);
  [[nodiscard]] const ClusterMetadata& cluster() const { return cluster_; }

 private:
  class Fields;

  void register_broker(Fields& record);
  void change_broker(Fields& record);
  void add_topic(Fields& record);
  void remove_topic(Fields& record);
  void set_config(Fields& record);
  void add_partition(Fields& record);
  void change_partition(Fields& record);
  void clear_eligible_replicas(Fields& record);
  [[nodiscard]] PartitionState& named_partition(Fields& record);

  ClusterMetadata cluster_;
  std::map<Uuid, std::string> topic_names_;
};

}  // namespace minikafka
