// The requests that a broker answers. Each handler decodes, calls the part concerned, and replies.
// In Kafka: KafkaApis.
#pragma once

#include "broker/broker.h"
#include "common/protocol/fetch.h"
#include "common/protocol/topics.h"

namespace minikafka {

void add_handlers(Server& server, Broker& broker);

void serve(Broker& broker, ProduceRequest request, const Reply<ProduceRequest>& reply);
void serve(Broker& broker, const InitProducerIdRequest& request,
           const Reply<InitProducerIdRequest>& reply);
void serve(Broker& broker, FetchRequest request, const Reply<FetchRequest>& reply);
void serve(Broker& broker, const ListOffsetsRequest& request,
           const Reply<ListOffsetsRequest>& reply);
void serve(Broker& broker, const OffsetForLeaderEpochRequest& request,
           const Reply<OffsetForLeaderEpochRequest>& reply);
void serve(Broker& broker, const MetadataRequest& request, const Reply<MetadataRequest>& reply);
void serve(Broker& broker, const DescribeTopicPartitionsRequest& request,
           const Reply<DescribeTopicPartitionsRequest>& reply);
void serve(Broker& broker, const DescribeConfigsRequest& request,
           const Reply<DescribeConfigsRequest>& reply);

}  // namespace minikafka
