// fetch.cpp: one request, two kinds of reader.
//
// A follower may read to the end of the leader's log, and its request counts as an acknowledgement.
// A consumer may read only below the high watermark, and so never sees a record that a clean
// election could take back. Under read_committed it stops earlier still, at the last stable offset.
//
// In Kafka: KafkaApis.handleFetchRequest, Partition.fetchRecords, DelayedFetch.
// Lessons:  first-record, too-few-replicas.
#include <set>

#include "broker/api/handlers.h"
#include "broker/partition/truncation.h"

namespace minikafka {
namespace {

constexpr std::int64_t max_response_bytes = 55 << 20;  // The broker's fetch.max.bytes.
constexpr Version first_version_with_zstd = 10;
constexpr Version first_version_with_topic_ids = 13;
constexpr Version first_version_with_max_timestamp = 7;

using Wanted = FetchRequest::Partition;
using Answer = FetchResponse::Partition;

// All of one partition's answer but its records, and the replica to read them from, if any.
struct FetchPlan {
  Answer answer;
  Replica* replica = nullptr;
  Offset readable_end;
};

FetchPlan locate(BrokerParts& broker, const FetchRequest& request, const std::string& topic,
                 const Wanted& wanted) {
  Answer answer{wanted.index};
  const auto refuse = [&answer](ErrorCode error) {
    return FetchPlan{{.index = answer.index, .error = error}};
  };
  if (topic.empty() && wanted.topic_id) return refuse(ErrorCode::unknown_topic_id);
  const Result<Replica*> leader =
      broker.replicas.find_leader({topic, wanted.index}, wanted.current_leader_epoch);
  if (!leader) return refuse(leader.error());
  Replica& replica = **leader;
  const Log& log = replica.log();

  const bool follower = request.replica_id.known();
  if (wanted.topic_id && wanted.topic_id != replica.topic_id()) {
    return refuse(ErrorCode::unknown_topic_id);
  }
  if (follower && !replica.leadership()->accepts_follower(
                      request.replica_id, request.replica_epoch.value_or(BrokerEpoch{}))) {
    return refuse(ErrorCode::not_leader_or_follower);
  }

  answer.high_watermark = replica.high_watermark();
  answer.last_stable_offset = replica.last_stable_offset();
  answer.log_start_offset = log.start_offset();

  // The reader names the epoch of the last record that it has. If this log disagrees, the reader
  // holds records from a replaced leader, and must drop them before it gets any more.
  if (wanted.last_fetched_epoch.known() && wanted.fetch_offset >= log.start_offset()) {
    const EpochEnd ours = log.end_of(wanted.last_fetched_epoch);
    if (!ours.epoch.known()) return refuse(ErrorCode::offset_out_of_range);
    if (has_diverged(wanted.last_fetched_epoch, wanted.fetch_offset, ours)) {
      answer.diverging_epoch = ours;
      return {answer};
    }
  }
  if (wanted.fetch_offset < log.start_offset() || wanted.fetch_offset > log.end_offset()) {
    FetchPlan refusal = refuse(ErrorCode::offset_out_of_range);
    if (follower) refusal.answer.log_start_offset = log.start_offset();
    return refusal;
  }

  // A follower must copy what is not committed yet, or it never would be. A consumer stops at the
  // high watermark, or under read_committed at the last stable offset.
  return {answer, &replica, follower ? log.end_offset() : replica.readable_end(request.isolation)};
}

// The records go out as they are stored. So those of aborted transactions go too, with a list that
// lets the consumer hide them. Returns their size.
std::int64_t add_records(Answer& answer, Log& log, const ReadRange& range, Isolation isolation) {
  auto [batches, end] = log.fetch(range);
  if (isolation == Isolation::read_committed) {
    auto& aborted = answer.aborted_transactions.emplace();
    if (!batches.bytes.empty()) aborted = log.transactions().aborted(range.from, end);
  }
  answer.records.shared = std::move(batches);
  return std::ssize(answer.records.shared.bytes);
}

bool holds_zstd(BytesView batches) {
  return std::ranges::any_of(split_batches(batches),
                             [](Batch batch) { return batch.compression() == Compression::zstd; });
}

// Answers if there is enough to read, something is wrong, or the time is up.
bool try_fetch(BrokerParts& broker, const FetchRequest& request, const Reply<FetchRequest>& reply,
               bool expired) {
  FetchResponse response;
  response.topics.reserve(request.topics.size());
  const std::int64_t budget = std::min<std::int64_t>(request.max_bytes, max_response_bytes);
  const std::int64_t enough = std::min<std::int64_t>(request.min_bytes, budget);
  std::int64_t bytes = 0;
  std::int64_t available = 0;  // More than `bytes` if a batch did not fit.
  bool urgent = expired || request.topics.empty();
  for (const auto& topic : request.topics) {
    for (const Wanted& wanted : topic.partitions) {
      auto [answer, replica, readable_end] = locate(broker, request, topic.name, wanted);
      if (replica != nullptr) {
        Log& log = replica->log();
        const std::int64_t room = std::min<std::int64_t>(wanted.max_bytes, budget - bytes);
        const ReadRange range{wanted.fetch_offset, readable_end, room, bytes == 0};
        bytes += add_records(answer, log, range, request.isolation);
        if (bytes < enough) {
          // A read stops at the end of a segment, and waiting would add nothing to that one.
          const auto backlog = log.bytes_between(wanted.fetch_offset, readable_end);
          urgent |= !backlog;
          available += std::min<std::int64_t>(backlog.value_or(0), wanted.max_bytes);
        }
        if (reply.version() < first_version_with_zstd && holds_zstd(answer.records.shared.bytes)) {
          answer = {wanted.index, ErrorCode::unsupported_compression_type};
        }
      }
      urgent |= answer.error != ErrorCode::none || answer.diverging_epoch.has_value();
      if (&wanted == &topic.partitions.front()) {
        response.topics.push_back({topic.name, {}, topic.id});
      }
      response.topics.back().partitions.push_back(std::move(answer));
    }
  }
  if (!urgent && std::max(bytes, available) < enough) return false;
  reply(response);
  return true;
}

// A topic that does not exist is left without a name.
void look_up_ids(const ClusterMetadata& metadata, FetchRequest& request) {
  for (auto& topic : request.topics) {
    const auto named = metadata.topic_names.find(topic.id);
    if (named != metadata.topic_names.end() && !metadata.was_deleted(named->second, topic.id)) {
      topic.name = named->second;
    }
    for (Wanted& wanted : topic.partitions) wanted.topic_id = topic.id;
  }
}

void serve_fetch(BrokerParts& broker, FetchRequest request, const Reply<FetchRequest>& reply) {
  // We grant no fetch sessions, so a request that continues one cannot be understood.
  if (request.session_epoch > 0) return reply({ErrorCode::fetch_session_id_not_found});
  if (reply.version() >= first_version_with_topic_ids) look_up_ids(broker.metadata, request);

  std::vector<TopicPartition> watched;
  watched.reserve(request.topics.size());
  for (const auto& topic : request.topics) {
    for (const Wanted& wanted : topic.partitions) {
      watched.push_back({topic.name, wanted.index});
      if (!request.replica_id.known()) continue;
      // A follower whose log has diverged acknowledges nothing: its offsets hold other records.
      if (Replica* replica = locate(broker, request, topic.name, wanted).replica) {
        replica->leadership()->on_follower_fetch(request.replica_id, *request.replica_epoch,
                                                 wanted);
      }
    }
  }

  // With nothing to read, the request waits. So a new record goes out at once, without polling.
  const Duration wait = std::chrono::milliseconds(request.max_wait_ms);
  broker.purgatory.park(watched, wait,
                        [&broker, reply, request = std::move(request)](bool expired) {
                          return try_fetch(broker, request, reply, expired);
                        });
}

// The first record with the highest time in the log, committed or not.
std::optional<TimedOffset> newest_record(const Log& log) {
  Timestamp highest = 0;
  for (const auto& segment : log.segments()) highest = std::max(highest, segment->max_timestamp());
  return log.find(highest);
}

// Where a consumer should start, and whether its place still exists after an election.
// In Kafka: Partition.fetchOffsetForTimestamp, Partition.lastOffsetForLeaderEpoch.
Result<TimedOffset> look_up(const Replica& replica, Timestamp timestamp, Isolation isolation,
                            Version version) {
  if (timestamp == ListOffsetsRequest::earliest) return TimedOffset{replica.log().start_offset()};
  const bool newest =
      timestamp == ListOffsetsRequest::max_timestamp && version >= first_version_with_max_timestamp;
  if (timestamp < ListOffsetsRequest::earliest && !newest) return ErrorCode::unsupported_version;

  const Offset end = replica.readable_end(isolation);
  if (timestamp != ListOffsetsRequest::latest) {
    const std::optional<TimedOffset> found =
        newest ? newest_record(replica.log()) : replica.log().find(timestamp);
    if (found && found->offset < end) return *found;
  }
  // A new leader's watermark may be behind the old leader's. An answer must never go back.
  if (replica.high_watermark() < replica.leadership()->epoch_start()) {
    return version >= 5 ? ErrorCode::offset_not_available : ErrorCode::leader_not_available;
  }
  return timestamp == ListOffsetsRequest::latest ? TimedOffset{end} : TimedOffset{};
}

ListOffsetsResponse::Partition list_offset(BrokerParts& broker, const std::string& topic,
                                           const ListOffsetsRequest::Partition& wanted,
                                           Isolation isolation, Version version) {
  const Result<Replica*> leader =
      broker.replicas.find_leader({topic, wanted.index}, wanted.current_leader_epoch);
  if (!leader) return {wanted.index, leader.error()};
  const Result<TimedOffset> found = look_up(**leader, wanted.timestamp, isolation, version);
  if (!found) return {wanted.index, found.error()};
  const LeaderEpoch epoch = wanted.timestamp == ListOffsetsRequest::latest
                                ? (*leader)->state().leader_epoch
                                : (*leader)->log().epochs().epoch_at(found->offset);
  return {wanted.index, ErrorCode::none, found->timestamp, found->offset, epoch};
}

void serve_list_offsets(BrokerParts& broker, const ListOffsetsRequest& request,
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

void serve_offset_for_leader_epoch(BrokerParts& broker, const OffsetForLeaderEpochRequest& request,
                                   const Reply<OffsetForLeaderEpochRequest>& reply) {
  OffsetForLeaderEpochResponse response;
  for (const auto& topic : request.topics) {
    for (const auto& wanted : topic.partitions) {
      const Result<Replica*> leader =
          broker.replicas.find_leader({topic.name, wanted.index}, wanted.current_leader_epoch);
      const EpochEnd end = leader ? (*leader)->log().end_of(wanted.leader_epoch) : EpochEnd{};
      add_partition(response.topics, topic.name, {leader.error(), wanted.index, end});
    }
  }
  reply(response);
}

}  // namespace

void route_fetch_requests(Server& server, BrokerParts& broker) {
  route(server, broker, serve_fetch);
  route(server, broker, serve_list_offsets);
  route(server, broker, serve_offset_for_leader_epoch);
}

}  // namespace minikafka
