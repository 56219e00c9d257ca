#include "scenarios/engine/ledger/observer.h"

#include "broker/base/topic_name.h"
#include "broker/groups/target_assignment.h"
#include "common/protocol/groups.h"

namespace minikafka {

std::vector<TopicPartition> Observer::partitions() {
  return partitions(filtered(keys_of(stage_.decisions().topics), std::not_fn(is_internal_topic)));
}

std::vector<TopicPartition> Observer::partitions(const std::string& topic) {
  std::vector<TopicPartition> all;
  const TopicState* state = stage_.decisions().topic(topic);
  for (std::int32_t i = 0; state != nullptr && i < std::ssize(state->partitions); ++i) {
    all.push_back({topic, i});
  }
  return all;
}

std::optional<BrokerBelief> Observer::ask_leader(const TopicPartition& partition) {
  const BrokerId broker = leader(partition);
  if (!broker.known()) return std::nullopt;
  std::optional<BrokerBelief> belief = stage_.ask(broker, partition);
  if (!belief || belief->leader != broker || !belief->high_watermark.known()) return std::nullopt;
  last_answers_[key_of(partition)] = *belief;
  return belief;
}

const ReplicaLog& Observer::log(const TopicPartition& partition, BrokerId broker,
                                ReplicaLog::Extent extent) {
  auto known = replicas_.find({partition, broker, extent});
  if (known == replicas_.end()) {
    Replica added{{stage_.disk(broker), partition, find_labels, extent, is_asked_for}};
    known = replicas_.try_emplace({partition, broker, extent}, std::move(added)).first;
  }
  Replica& replica = known->second;
  if (extent != ReplicaLog::Extent::tail && watched_.contains(partition.topic) &&
      !is_endless(partition.topic)) {
    note_cleaning(partition, broker, replica);
  } else {
    replica.log.refresh();
  }
  return replica.log;
}

// There, the last record of each key is its whole state.
void Observer::read_coordinator(const TopicPartition& partition, const BrokerBelief& leader,
                                Coordinated& all) {
  const RecordList& list = log(partition, leader.leader).data();
  std::map<std::string, std::optional<StoredConsumerGroup>> consumer_groups;
  for (const auto& [key, places] : list.by_label()) {
    const ListedRecord* last = list.latest(key, leader.high_watermark);
    if (last == nullptr) continue;
    const auto record = read_internal_record(partition.topic, {key, last->value});
    if (!record) continue;
    if (const auto* commit = std::get_if<OffsetRecord>(&*record)) {
      all.groups[commit->group_id].commits[commit->partition] = commit->value.value().offset;
    } else if (const auto* group = std::get_if<GroupRecord>(&*record)) {
      all.groups[group->group_id].stored = group->value.value();
    } else if (const auto* part = std::get_if<ConsumerGroupRecord>(&*record)) {
      part->replay(consumer_groups[part->group_id]);
    } else if (const auto* transaction = std::get_if<TransactionRecord>(&*record)) {
      all.transactions[transaction->transactional_id] = transaction->value.value();
    }
  }
  // To those who look on, a group under KIP-848 is like a classic one.
  for (const auto& [id, group] : consumer_groups) {
    StoredGroup& stored = all.groups[id].stored = {.generation = group->epoch};
    for (const auto& [member_id, member] : group->members) {
      const auto owned = partitions_named(ids_in(member.current.assigned), stage_.decisions());
      stored.members.push_back({member_id, member.client_id});
      stored.members.back().assignment = encode_assignment(owned);
    }
  }
}

std::optional<Offset> Observer::committed(const std::string& group,
                                          const TopicPartition& partition) {
  if (partitions(offsets_topic_name).empty()) return Offset();
  const TopicPartition place = home_of(group, offsets_topic_name);
  const std::optional<BrokerBelief> coordinator = ask_leader(place);
  if (!coordinator) return std::nullopt;
  Coordinated stored;
  read_coordinator(place, *coordinator, stored);
  return stored.groups[group].commits[partition];
}

Snapshot Observer::snapshot() {
  Snapshot all{.links = stage_.faults().links()};
  for (const NodeName& node : stage_.servers()) all.servers[node] = stage_.state(node);
  for (const TopicPartition& name : partitions()) all.partitions.push_back(snapshot(name));
  return all;
}

Snapshot::Partition Observer::snapshot(const TopicPartition& name) {
  constexpr std::size_t tail_size = 16;
  Snapshot::Partition partition{name, decided(name).value_or(PartitionState{})};
  for (const BrokerId broker : partition.decided.replicas) {
    const std::optional<BrokerBelief> belief = stage_.ask(broker, name);
    const bool thinks_it_leads = belief && belief->leader == broker;
    if (thinks_it_leads && broker == partition.decided.leader) {
      partition.high_watermark = belief->high_watermark;
      partition.last_stable_offset = belief->last_stable_offset;
      last_answers_[key_of(name)] = *belief;
    }
    const ReplicaLog& replica = log_end(name, broker);
    partition.replicas.push_back({broker, stage_.state(node_name(broker)), thinks_it_leads,
                                  replica.end(), replica.tail(tail_size)});
  }
  return partition;
}

}  // namespace minikafka
