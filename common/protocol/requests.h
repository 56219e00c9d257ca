// Every request, each of which names its response.
//
// To add an API: declare its request and response as message.h describes, list the request here,
// and give it a handler in broker/api. The list compiles its codec, and has it printed and fuzzed.
#pragma once

#include "common/protocol/configs.h"
#include "common/protocol/consumer_groups.h"
#include "common/protocol/controller.h"
#include "common/protocol/delete_records.h"
#include "common/protocol/fetch.h"
#include "common/protocol/group_offsets.h"
#include "common/protocol/groups.h"
#include "common/protocol/inspection.h"
#include "common/protocol/metadata.h"
#include "common/protocol/produce.h"
#include "common/protocol/topics.h"
#include "common/protocol/transactions.h"

#define MK_FOR_EACH_REQUEST(apply)       \
  apply(ProduceRequest);                 \
  apply(FetchRequest);                   \
  apply(ListOffsetsRequest);             \
  apply(MetadataRequest);                \
  apply(ApiVersionsRequest);             \
  apply(CreateTopicsRequest);            \
  apply(DeleteTopicsRequest);            \
  apply(DeleteRecordsRequest);           \
  apply(InitProducerIdRequest);          \
  apply(OffsetForLeaderEpochRequest);    \
  apply(DescribeConfigsRequest);         \
  apply(CreatePartitionsRequest);        \
  apply(ElectLeadersRequest);            \
  apply(AlterConfigsRequest);            \
  apply(IncrementalAlterConfigsRequest); \
  apply(DescribeLogDirsRequest);         \
  apply(DescribeTopicPartitionsRequest); \
  apply(FindCoordinatorRequest);         \
  apply(JoinGroupRequest);               \
  apply(SyncGroupRequest);               \
  apply(HeartbeatRequest);               \
  apply(LeaveGroupRequest);              \
  apply(ConsumerGroupHeartbeatRequest);  \
  apply(ConsumerGroupDescribeRequest);   \
  apply(OffsetCommitRequest);            \
  apply(OffsetFetchRequest);             \
  apply(OffsetDeleteRequest);            \
  apply(ListGroupsRequest);              \
  apply(DescribeGroupsRequest);          \
  apply(DeleteGroupsRequest);            \
  apply(AddPartitionsToTxnRequest);      \
  apply(AddOffsetsToTxnRequest);         \
  apply(EndTxnRequest);                  \
  apply(WriteTxnMarkersRequest);         \
  apply(TxnOffsetCommitRequest);         \
  apply(DescribeProducersRequest);       \
  apply(DescribeTransactionsRequest);    \
  apply(ListTransactionsRequest);        \
  apply(RegisterBrokerRequest);          \
  apply(BrokerHeartbeatRequest);         \
  apply(FetchMetadataRequest);           \
  apply(AlterPartitionRequest);          \
  apply(FenceAllBrokersRequest);         \
  apply(AllocateProducerIdsRequest)
