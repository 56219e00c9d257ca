#include "common/protocol/api_names.h"

#include "common/base/text.h"

namespace minikafka {
namespace {

// In the order of their keys, from 0.
constexpr std::string_view kafka_api_names =
    "Produce Fetch ListOffsets Metadata LeaderAndIsr StopReplica UpdateMetadata "
    "ControlledShutdown OffsetCommit OffsetFetch FindCoordinator JoinGroup Heartbeat LeaveGroup "
    "SyncGroup DescribeGroups ListGroups SaslHandshake ApiVersions CreateTopics DeleteTopics "
    "DeleteRecords InitProducerId OffsetForLeaderEpoch AddPartitionsToTxn AddOffsetsToTxn EndTxn "
    "WriteTxnMarkers TxnOffsetCommit DescribeAcls CreateAcls DeleteAcls DescribeConfigs "
    "AlterConfigs AlterReplicaLogDirs DescribeLogDirs SaslAuthenticate CreatePartitions "
    "CreateDelegationToken RenewDelegationToken ExpireDelegationToken DescribeDelegationToken "
    "DeleteGroups ElectLeaders IncrementalAlterConfigs AlterPartitionReassignments "
    "ListPartitionReassignments OffsetDelete DescribeClientQuotas AlterClientQuotas "
    "DescribeUserScramCredentials AlterUserScramCredentials Vote BeginQuorumEpoch EndQuorumEpoch "
    "DescribeQuorum AlterPartition UpdateFeatures Envelope FetchSnapshot DescribeCluster "
    "DescribeProducers BrokerRegistration BrokerHeartbeat UnregisterBroker DescribeTransactions "
    "ListTransactions AllocateProducerIds ConsumerGroupHeartbeat ConsumerGroupDescribe "
    "ControllerRegistration GetTelemetrySubscriptions PushTelemetry AssignReplicasToDirs "
    "ListConfigResources DescribeTopicPartitions ShareGroupHeartbeat ShareGroupDescribe "
    "ShareFetch ShareAcknowledge AddRaftVoter RemoveRaftVoter UpdateRaftVoter "
    "InitializeShareGroupState ReadShareGroupState WriteShareGroupState DeleteShareGroupState "
    "ReadShareGroupStateSummary StreamsGroupHeartbeat StreamsGroupDescribe "
    "DescribeShareGroupOffsets AlterShareGroupOffsets DeleteShareGroupOffsets "
    "StreamsGroupTopologyDescriptionUpdate UnregisterController";

}  // namespace

std::string api_title(std::int16_t key) {
  const std::vector<std::string> names = split(kafka_api_names, ' ');
  return 0 <= key && key < std::ssize(names) ? names[key] : "API " + std::to_string(key);
}

}  // namespace minikafka
