// The requests about transactions that go to a partition's leader.
//
// A coordinator sends markers (marker_sender.h). Each is appended at once, and answered when the
// high watermark has passed it. If this broker dies in between, the next leader is asked.
#include "broker/api/handlers.h"
#include "common/protocol/inspection.h"

namespace minikafka {
namespace {

struct MarkerWrite {
  std::size_t entry = 0;  // In the request.
  TopicPartition partition;
  Written written;
  std::optional<ErrorCode> answer;
};

Result<Written> append_marker(BrokerParts& broker, const TopicPartition& partition,
                              const Marker& marker, TransactionVersion version) {
  const Result<Replica*> leader = broker.replicas.find_leader(partition);
  if (!leader) return leader.error();
  if (!marker.producer_id.known() || !marker.producer_epoch.known()) {
    return ErrorCode::invalid_request;
  }
  return (*leader)->leadership()->append_for_coordinator(
      marker_batch(marker, broker.clock.wall_time()), version);
}

// Returns whether every marker has its answer. They wait as an acks=all write does.
bool decide_markers(BrokerParts& broker, std::vector<MarkerWrite>& writes, bool expired) {
  for (MarkerWrite& write : writes) {
    if (write.answer) continue;
    const Result<Replica*> leader = broker.replicas.find_leader(write.partition);
    write.answer =
        leader ? (*leader)->leadership()->answer_for(write.written).value : leader.error();
    if (!write.answer && expired) write.answer = ErrorCode::request_timed_out;
  }
  return std::ranges::all_of(writes,
                             [](const MarkerWrite& write) { return write.answer.has_value(); });
}

void serve_write_markers(BrokerParts& broker, const WriteTxnMarkersRequest& request,
                         const Reply<WriteTxnMarkersRequest>& reply) {
  WriteTxnMarkersResponse response;
  std::vector<MarkerWrite> writes;
  std::vector<TopicPartition> watched;
  for (const auto& [id, epoch, commit, topics, coordinator_epoch, version] : request.markers) {
    for (const TopicPartition& partition : flatten(topics)) {
      const Result<Written> written =
          append_marker(broker, partition, {id, epoch, commit, coordinator_epoch},
                        static_cast<TransactionVersion>(version));
      writes.push_back({response.markers.size(), partition, written ? *written : Written{},
                        written ? std::nullopt : std::optional(written.error())});
      if (written) watched.push_back(partition);
    }
    response.markers.push_back({id});
  }
  broker.purgatory.park(watched, 30s, [&broker, reply, response, writes](bool expired) mutable {
    if (!decide_markers(broker, writes, expired)) return false;
    for (const MarkerWrite& write : writes) {
      add_partition(response.markers[write.entry].topics, write.partition.topic,
                    {write.partition.index, *write.answer});
    }
    reply(response);
    return true;
  });
}

DescribeProducersResponse::Partition describe_producers(BrokerParts& broker,
                                                        const TopicPartition& partition) {
  Replica* replica = broker.replicas.find(partition);
  if (replica == nullptr) {
    return {partition.index, broker.replicas.find_leader(partition).error()};
  }
  DescribeProducersResponse::Partition described{partition.index};
  for (const auto& [id, state] : replica->log().producers().all()) {
    described.producers.push_back({id, state.epoch.value,
                                   state.recent.empty() ? Sequence{} : state.recent.back().last,
                                   state.last_written, state.coordinator_epoch,
                                   replica->log().transactions().open_since(id)});
  }
  return described;
}

void serve_describe_producers(BrokerParts& broker, const DescribeProducersRequest& request,
                              const Reply<DescribeProducersRequest>& reply) {
  DescribeProducersResponse response;
  for (const TopicPartition& partition : distinct(flatten(request.topics))) {
    add_partition(response.topics, partition.topic, describe_producers(broker, partition));
  }
  reply(response);
}

}  // namespace

void route_marker_requests(Server& server, BrokerParts& broker) {
  route(server, broker, serve_write_markers);
  route(server, broker, serve_describe_producers);
}

}  // namespace minikafka
