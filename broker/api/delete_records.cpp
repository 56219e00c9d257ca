// DeleteRecords is answered when the followers have deleted too. Otherwise an election could bring
// the records back. In Kafka: ReplicaManager.deleteRecords, DelayedDeleteRecords.
#include "common/protocol/delete_records.h"

#include "broker/api/handlers.h"
#include "broker/base/topic_name.h"

namespace minikafka {
namespace {

using Deletions = std::map<TopicPartition, Result<Offset>>;

Result<Offset> delete_on_leader(BrokerParts& broker, const TopicPartition& partition,
                                Offset before) {
  const Result<Replica*> leader = broker.replicas.find_leader(partition);
  if (leader.error() == ErrorCode::unknown_topic_or_partition) return leader.error();
  if (is_internal_topic(partition.topic)) return ErrorCode::invalid_topic_exception;
  return leader ? (*leader)->leadership()->delete_records(before) : leader.error();
}

// REQUEST_TIMED_OUT until every living replica has followed.
DeleteRecordsResponse::Partition deletion_so_far(BrokerParts& broker,
                                                 const TopicPartition& partition,
                                                 const Result<Offset>& before) {
  if (!before) return {partition.index, {}, before.error()};
  const Result<Replica*> leader = broker.replicas.find_leader(partition);
  if (!leader) return {partition.index, {}, leader.error()};
  const Offset lowest = (*leader)->leadership()->low_watermark();
  return {partition.index, lowest,
          lowest >= *before ? ErrorCode::none : ErrorCode::request_timed_out};
}

void serve_delete_records(BrokerParts& broker, const DeleteRecordsRequest& request,
                          const Reply<DeleteRecordsRequest>& reply) {
  Deletions deletions;
  std::vector<TopicPartition> watched;
  for (const auto& topic : request.topics) {
    for (const auto& [index, before] : topic.partitions) {
      const TopicPartition& partition = watched.emplace_back(TopicPartition{topic.name, index});
      deletions.insert_or_assign(partition, delete_on_leader(broker, partition, before));
    }
  }
  const auto attempt = [&broker, reply, deletions](bool expired) {
    DeleteRecordsResponse response;
    for (const auto& [partition, before] : deletions) {
      const auto answer = deletion_so_far(broker, partition, before);
      if (answer.error == ErrorCode::request_timed_out && !expired) return false;
      add_partition(response.topics, partition.topic, answer);
    }
    reply(response);
    return true;
  };
  broker.purgatory.park(watched, std::chrono::milliseconds(request.timeout_ms), attempt);
}

}  // namespace

void route_delete_records(Server& server, BrokerParts& broker) {
  route(server, broker, serve_delete_records);
}

}  // namespace minikafka
