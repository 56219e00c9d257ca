// The rule that isr_change.h explains.
#include "broker/controller/isr_change.h"

namespace minikafka {

Decision<ErrorCode> check_isr_change(const AlterPartitionRequest& request,
                                     const ClusterMetadata& cluster) {
  const BrokerRegistration* sender = cluster.broker(request.sender.broker);
  if (sender == nullptr || sender->epoch != request.sender.epoch) {
    return ErrorCode::stale_broker_epoch;
  }
  const PartitionState* partition = cluster.partition(request.partition);
  if (partition == nullptr || cluster.topic(request.partition.topic)->id != request.topic_id) {
    return ErrorCode::unknown_topic_id;
  }
  if (request.leader_epoch > partition->leader_epoch ||
      request.partition_epoch > partition->partition_epoch) {
    return ErrorCode::not_controller;
  }
  if (request.leader_epoch < partition->leader_epoch) return ErrorCode::fenced_leader_epoch;
  if (sender->id != partition->leader) return ErrorCode::invalid_request;
  if (request.partition_epoch < partition->partition_epoch) {
    return ErrorCode::invalid_update_version;
  }

  BrokerIds members;
  for (const auto& [id, epoch] : request.isr) {
    if (!contains(partition->replicas, id) || contains(members, id)) {
      return ErrorCode::invalid_request;
    }
    members.push_back(id);
    // What the leader saw of a follower says nothing if that follower has restarted since.
    if (!cluster.is_active(id) || (epoch.known() && epoch != cluster.broker(id)->epoch)) {
      return ErrorCode::ineligible_replica;
    }
  }
  return contains(members, sender->id) ? ErrorCode::none : ErrorCode::invalid_request;
}

}  // namespace minikafka
