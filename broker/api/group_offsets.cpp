// The requests about a group's offsets.
#include "common/protocol/group_offsets.h"
#include "broker/api/handlers.h"
#include "broker/groups/offset_expiry.h"

namespace minikafka {
namespace {

// Some of a request's offsets are refused by themselves. The rest share one outcome.
struct SortedCommit {
  GroupCoordinator::Commit commit;
  PartitionOutcomes outcomes;

  [[nodiscard]] PartitionOutcomes with(ErrorCode error) const {
    PartitionOutcomes topics = outcomes;
    for (auto& topic : topics) {
      for (PartitionOutcome& partition : topic.partitions) {
        const bool stands =
            partition.error == ErrorCode::unknown_topic_or_partition || error == ErrorCode::none;
        if (!stands) partition.error = error;
      }
    }
    return topics;
  }
};

SortedCommit sort_commit(BrokerParts& broker, const auto& request, const std::string& client_id,
                         std::int64_t retention_ms) {
  const Timestamp now = broker.clock.wall_time();
  const Timestamp expires = retention_ms < 0 ? -1 : now + std::min(retention_ms, INT64_MAX - now);
  const std::int64_t longest = broker.config.settings.integer("offset.metadata.max.bytes");
  SortedCommit sorted{{request.group_id,
                       {request.member_id, request.group_instance_id},
                       request.generation,
                       client_id}};
  for (const auto& topic : request.topics) {
    for (const auto& [index, offset, leader_epoch, metadata] : topic.partitions) {
      const TopicPartition partition{topic.name, index};
      const StoredOffset stored{offset, leader_epoch, metadata.value_or(""), now, expires};
      ErrorCode error = ErrorCode::none;
      if (broker.metadata.partition(partition) == nullptr) {
        error = ErrorCode::unknown_topic_or_partition;
      } else if (std::ssize(stored.metadata) > longest) {
        error = ErrorCode::offset_metadata_too_large;
      } else {
        sorted.commit.offsets.emplace_back(partition, stored);
      }
      add_partition(sorted.outcomes, topic.name, {index, error});
    }
  }
  return sorted;
}

void hand_to_coordinator(BrokerParts& broker, const GroupCoordinator::Commit& commit,
                         const OnOutcome& reply) {
  const Result<GroupCoordinator*> coordinator = broker.coordinators.groups.find(commit.group_id);
  coordinator ? (*coordinator)->commit(commit, reply) : reply(coordinator.error());
}

void serve_offset_commit(BrokerParts& broker, const OffsetCommitRequest& request,
                         const Reply<OffsetCommitRequest>& reply) {
  SortedCommit sorted = sort_commit(broker, request, reply.client_id(), request.retention_time_ms);
  sorted.commit.knows_member_epochs = reply.version() >= request.first_with_member_epoch;
  hand_to_coordinator(broker, sorted.commit,
                      [sorted, reply](ErrorCode error) { reply({sorted.with(error)}); });
}

void serve_txn_offset_commit(BrokerParts& broker, const TxnOffsetCommitRequest& request,
                             const Reply<TxnOffsetCommitRequest>& reply) {
  SortedCommit sorted = sort_commit(broker, request, reply.client_id(), -1);
  sorted.commit.producer = {request.producer_id, request.producer_epoch, Sequence(0), true};
  const OnOutcome answer = [sorted, reply](ErrorCode error) {
    // Clients of the first versions take this error as fatal.
    const bool hide = reply.version() < 2 && error == ErrorCode::coordinator_load_in_progress;
    reply({sorted.with(hide ? ErrorCode::coordinator_not_available : error)});
  };
  if (request.group_id.empty()) return answer(ErrorCode::invalid_group_id);
  const Result<GroupCoordinator*> coordinator = broker.coordinators.groups.find(request.group_id);
  if (!coordinator) return answer(coordinator.error());
  if (!request.producer_id.known()) return answer(ErrorCode::invalid_producer_id_mapping);

  // These offsets are a transactional write like any other, and could hang like any other.
  const auto home = home_partition(broker.metadata, offsets_topic, request.group_id);
  broker.coordinators.verifier.verify(
      {request.transactional_id,
       {request.producer_id, request.producer_epoch},
       reply.version() >= request.first_abortable,
       reply.version() >= request.first_under_v2},
      {{*home, Sequence(0)}},
      [&broker, commit = sorted.commit, answer](const Verifier::Refusals& refusals) {
        if (refusals.empty()) return hand_to_coordinator(broker, commit, answer);
        const ErrorCode error = refusals.begin()->second;
        const bool away = is_retriable(error) && error != ErrorCode::concurrent_transactions;
        answer(away ? ErrorCode::coordinator_not_available : error);
      });
}

OffsetFetchResponse::Group read_offsets(const GroupCoordinator::Entry* entry,
                                        const OffsetFetchRequest::Group& request,
                                        bool require_stable) {
  if (entry != nullptr && entry->consumers && (request.member_id || request.member_epoch.known())) {
    const ConsumerGroup::Member* member = entry->consumers->find(request.member_id.value_or(""));
    if (member == nullptr) return {request.group_id, ErrorCode::unknown_member_id};
    if (member->current.epoch != request.member_epoch) {
      return {request.group_id, ErrorCode::stale_member_epoch};
    }
  }
  const CommittedOffsets none;
  const CommittedOffsets& offsets = entry != nullptr ? entry->offsets : none;
  std::vector<TopicPartition> wanted = flatten(request.topics.value_or(PartitionList{}));
  if (!request.topics) {
    for (const auto& [partition, offset] : offsets.committed()) wanted.push_back(partition);
  }
  OffsetFetchResponse::Group response{request.group_id};
  for (const TopicPartition& partition : distinct(wanted)) {
    OffsetFetchResponse::Partition answer{partition.index};
    const auto found = offsets.committed().find(partition);
    if (require_stable && offsets.is_pending(partition)) {
      answer.error = ErrorCode::unstable_offset_commit;
    } else if (found != offsets.committed().end()) {
      const StoredOffset& stored = found->second;
      answer = {partition.index, ErrorCode::none, stored.offset, stored.leader_epoch,
                stored.metadata};
    }
    add_partition(response.topics, partition.topic, answer);
  }
  return response;
}

void fetch_offsets(BrokerParts& broker, const OffsetFetchRequest::Group& request,
                   bool require_stable,
                   const std::function<void(OffsetFetchResponse::Group)>& on_answer) {
  const Result<GroupCoordinator*> coordinator = broker.coordinators.groups.find(request.group_id);
  const auto answer = [=](ErrorCode error) {
    if (error != ErrorCode::none) return on_answer({request.group_id, error});
    on_answer(read_offsets((*coordinator)->find(request.group_id), request, require_stable));
  };
  if (!coordinator || !require_stable) return answer(coordinator.error());
  // A transaction's offsets count as pending even before they have been read back from the log.
  (*coordinator)->await_writes(answer);
}

// Until version 8, a request is about one group.
void fetch_offsets_of_one(BrokerParts& broker, const OffsetFetchRequest& request,
                          const Reply<OffsetFetchRequest>& reply) {
  const auto answer = [asked = request.topics, reply](OffsetFetchResponse::Group group) {
    // Version 1 has no place for an error but each partition.
    if (group.error != ErrorCode::none && reply.version() < 2) {
      for (const TopicPartition& partition : flatten(asked.value_or(PartitionList{}))) {
        add_partition(group.topics, partition.topic, {partition.index, group.error});
      }
    }
    reply({group.error, std::move(group.topics)});
  };
  fetch_offsets(broker, {request.group_id, request.topics}, request.require_stable, answer);
}

void serve_offset_fetch(BrokerParts& broker, const OffsetFetchRequest& request,
                        const Reply<OffsetFetchRequest>& reply) {
  if (reply.version() < 8) return fetch_offsets_of_one(broker, request, reply);
  std::map<std::string, const OffsetFetchRequest::Group*> groups;
  for (const auto& group : request.groups) groups.emplace(group.group_id, &group);
  if (groups.empty()) return reply({});
  const auto response = std::make_shared<OffsetFetchResponse>();
  const auto collect = [response, reply, count = groups.size()](OffsetFetchResponse::Group group) {
    response->groups.push_back(std::move(group));
    if (response->groups.size() == count) reply(*response);
  };
  for (const auto& [id, group] : groups) {
    fetch_offsets(broker, *group, request.require_stable, collect);
  }
}

void serve_offset_delete(BrokerParts& broker, const OffsetDeleteRequest& request,
                         const Reply<OffsetDeleteRequest>& reply) {
  if (request.group_id.empty()) return reply({ErrorCode::invalid_group_id});
  const Result<GroupCoordinator*> coordinator = broker.coordinators.groups.find(request.group_id);
  if (!coordinator) return reply({coordinator.error()});
  const GroupCoordinator::Entry* entry = (*coordinator)->find(request.group_id);
  if (entry == nullptr) return reply({ErrorCode::group_id_not_found});
  const Group& group = entry->group;
  // Only consumers say which topics they read.
  if (group.state() != GroupState::empty && group.protocol_type() != consumer_protocol_type) {
    return reply({ErrorCode::non_empty_group});
  }

  OffsetDeleteResponse response;
  std::vector<TopicPartition> unread;
  for (const TopicPartition& partition : distinct(flatten(request.topics))) {
    ErrorCode error = ErrorCode::none;
    if (broker.metadata.partition(partition) == nullptr) {
      error = ErrorCode::unknown_topic_or_partition;
    } else if (entry->consumers ? entry->consumers->is_subscribed(partition.topic)
                                : may_be_subscribed(group, partition.topic)) {
      error = ErrorCode::group_subscribed_to_topic;
    } else {
      unread.push_back(partition);
    }
    add_partition(response.topics, partition.topic, {partition.index, error});
  }
  (*coordinator)->remove_offsets(request.group_id, unread, [response, reply](ErrorCode error) {
    reply(error == ErrorCode::none ? response : OffsetDeleteResponse{error});
  });
}

}  // namespace

void route_group_offset_requests(Server& server, BrokerParts& broker) {
  route(server, broker, serve_offset_commit);
  route(server, broker, serve_txn_offset_commit);
  route(server, broker, serve_offset_fetch);
  route(server, broker, serve_offset_delete);
}

}  // namespace minikafka
