#include "scenarios/engine/ledger/observer.h"

#include "broker/base/topic_name.h"
#include "common/records/internal_records.h"

namespace minikafka {

std::vector<TopicPartition> Observer::partitions() {
  std::vector<TopicPartition> all;
  for (const auto& [name, topic] : stage_.decisions().topics) {
    if (is_internal_topic(name)) continue;
    for (std::int32_t i = 0; i < std::ssize(topic.partitions); ++i) all.push_back({name, i});
  }
  return all;
}

std::vector<TopicPartition> Observer::partitions(const std::string& topic) {
  std::vector<TopicPartition> all;
  const TopicState* state = stage_.decisions().topic(topic);
  for (std::int32_t i = 0; state != nullptr && i < std::ssize(state->partitions); ++i) {
    all.push_back({topic, i});
  }
  return all;
}

std::optional<PartitionState> Observer::decided(const TopicPartition& partition) {
  const PartitionState* state = stage_.decisions().partition(partition);
  return state != nullptr ? std::optional(*state) : std::nullopt;
}

BrokerId Observer::leader(const TopicPartition& partition) {
  const PartitionState* state = stage_.decisions().partition(partition);
  return state != nullptr ? state->leader : BrokerId{};
}

std::optional<BrokerBelief> Observer::ask_leader(const TopicPartition& partition) {
  const BrokerId broker = leader(partition);
  if (!broker.known()) return std::nullopt;
  std::optional<BrokerBelief> belief = stage_.ask(broker, partition);
  if (belief && belief->leader == broker && belief->high_watermark.known()) return belief;
  return std::nullopt;
}

const ReplicaLog& Observer::log(const TopicPartition& partition, BrokerId broker) {
  // A coordinator's records are decoded later, so they must not be cut.
  static const LabelFinder whole_value = [](BytesView value) {
    return std::vector{std::string(value)};
  };
  ReplicaLog& log = logs_[{partition, broker}];
  log.refresh(stage_.disk(broker), partition,
              is_internal_topic(partition.topic) ? whole_value : find_labels);
  return log;
}

std::optional<Offset> Observer::committed(const std::string& group,
                                          const TopicPartition& partition) {
  const std::string topic(offsets_topic);
  const auto count = static_cast<std::int32_t>(partitions(topic).size());
  if (count == 0) return Offset();
  const TopicPartition place{topic, coordinator_partition(group, count)};
  const std::optional<BrokerBelief> coordinator = ask_leader(place);
  if (!coordinator) return std::nullopt;
  const std::vector<ListedRecord>& records = log(place, coordinator->leader).data().records();
  for (auto listed = records.rbegin(); listed != records.rend(); ++listed) {
    const bool counts = listed->status == TransactionStatus::plain ||
                        listed->status == TransactionStatus::committed;
    if (!counts || listed->offset >= coordinator->high_watermark) continue;
    RecordView record{listed->key};
    if (!listed->tombstone) record.value = listed->label;
    const std::optional<InternalRecord> read = read_internal_record(topic, record);
    const auto* commit = read ? std::get_if<OffsetRecord>(&*read) : nullptr;
    if (commit == nullptr || commit->group_id != group || commit->partition != partition) continue;
    return commit->value ? commit->value->offset : Offset();
  }
  return Offset();
}

Snapshot Observer::snapshot() {
  constexpr std::ptrdiff_t tail_size = 16;
  Snapshot snapshot{.controller = stage_.state(controller_name), .links = stage_.faults().links()};
  for (const TopicPartition& name : partitions()) {
    Snapshot::Partition partition{name, decided(name).value_or(PartitionState{})};
    for (const BrokerId broker : partition.decided.replicas) {
      const std::optional<BrokerBelief> belief = stage_.ask(broker, name);
      const bool thinks_it_leads = belief && belief->leader == broker;
      if (thinks_it_leads && broker == partition.decided.leader) {
        partition.high_watermark = belief->high_watermark;
        partition.last_stable_offset = belief->last_stable_offset;
      }
      const ReplicaLog& replica = log(name, broker);
      partition.replicas.push_back({broker, stage_.state(node_name(broker)), thinks_it_leads,
                                    replica.end(), replica.tail(tail_size)});
    }
    snapshot.partitions.push_back(std::move(partition));
  }
  return snapshot;
}

}  // namespace minikafka
