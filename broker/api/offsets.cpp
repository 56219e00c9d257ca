// Where a consumer should start, and whether its place still exists after an election.
// In Kafka: Partition.fetchOffsetForTimestamp, Partition.lastOffsetForLeaderEpoch.
#include <set>

#include "broker/api/handlers.h"

namespace minikafka {
namespace {

Result<TimedOffset> look_up(const Replica& replica, Timestamp timestamp, Isolation isolation,
                            Version version) {
  if (timestamp == ListOffsetsRequest::earliest) return TimedOffset{replica.log().start_offset()};
  if (timestamp < ListOffsetsRequest::earliest) return ErrorCode::unsupported_version;

  const Offset end = replica.readable_end(isolation);
  if (timestamp != ListOffsetsRequest::latest) {
    const std::optional<TimedOffset> found = replica.log().find(timestamp);
    if (found && found->offset < end) return *found;
  }
  // A new leader's watermark may trail the old leader's. Better no answer than one that goes back.
  if (replica.high_watermark() < replica.leadership()->epoch_start()) {
    return version >= 5 ? ErrorCode::offset_not_available : ErrorCode::leader_not_available;
  }
  return timestamp == ListOffsetsRequest::latest ? TimedOffset{end} : TimedOffset{};
}

ListOffsetsResponse::Partition list_offset(Broker& broker, const std::string& topic,
                                           const ListOffsetsRequest::Partition& wanted,
                                           Isolation isolation, Version version) {
  const Result<Replica*> leader =
      broker.replicas().find_leader({topic, wanted.index}, wanted.current_leader_epoch);
  if (!leader) return {wanted.index, leader.error()};
  const Result<TimedOffset> found = look_up(**leader, wanted.timestamp, isolation, version);
  if (!found) return {wanted.index, found.error()};
  const LeaderEpoch epoch = wanted.timestamp == ListOffsetsRequest::latest
                                ? (*leader)->state().leader_epoch
                                : (*leader)->log().epochs().epoch_at(found->offset);
  return {wanted.index, ErrorCode::none, found->timestamp, found->offset, epoch};
}

}  // namespace

void serve(Broker& broker, const ListOffsetsRequest& request,
           const Reply<ListOffsetsRequest>& reply) {
  std::multiset<TopicPartition> asked;
  for (const auto& topic : request.topics) {
    for (const auto& wanted : topic.partitions) asked.insert({topic.name, wanted.index});
  }
  ListOffsetsResponse response;
  for (const auto& topic : request.topics) {
    for (const auto& wanted : topic.partitions) {
      const auto first = asked.lower_bound({topic.name, wanted.index});
      const bool repeated = std::next(first) != asked.end() && *std::next(first) == *first;
      add_partition(
          response.topics, topic.name,
          repeated ? ListOffsetsResponse::Partition{wanted.index, ErrorCode::invalid_request}
                   : list_offset(broker, topic.name, wanted, request.isolation, reply.version()));
    }
  }
  reply(response);
}

void serve(Broker& broker, const OffsetForLeaderEpochRequest& request,
           const Reply<OffsetForLeaderEpochRequest>& reply) {
  OffsetForLeaderEpochResponse response;
  for (const auto& topic : request.topics) {
    for (const auto& wanted : topic.partitions) {
      const Result<Replica*> leader =
          broker.replicas().find_leader({topic.name, wanted.index}, wanted.current_leader_epoch);
      const EpochEnd end = leader ? (*leader)->log().end_of(wanted.leader_epoch) : EpochEnd{};
      add_partition(response.topics, topic.name, {leader.error(), wanted.index, end});
    }
  }
  reply(response);
}

}  // namespace minikafka
