// Reads the decisions of Apache Kafka's controller from its log, into our own picture of a cluster.
// The log can be read while the controller is dead, and does not depend on what any broker
// believes.
//
// In Kafka: the schemas in metadata/src/main/resources/common/metadata.
#pragma once

#include "broker/base/cluster_metadata.h"

namespace minikafka {

void replay_kafka_metadata(BytesView batches, ClusterMetadata& cluster);

}  // namespace minikafka
