// Reads the decisions of Apache Kafka's controller from its log, into our own picture of a cluster.
#include "scenarios/commands/stages/real_stages.h"

#include "common/protocol/codec.h"

namespace minikafka {
namespace {

// Takes one record's fields in order. We need few of them, so most are only stepped over.
struct Fields {
  Reader reader;
  Version version = 0;

  template <class Value>
  Value next() {
    Value value{};
    Decoder(reader, {version}).take(value);
    return value;
  }
  std::uint64_t count() { return reader.unsigned_varint(); }

  std::map<std::uint64_t, Fields> tagged() {
    std::map<std::uint64_t, Fields> tags;
    for (std::uint64_t left = count(); left > 0 && reader.ok(); --left) {
      const std::uint64_t tag = count();
      tags.try_emplace(tag, Fields{Reader(reader.bytes(count())), version});
    }
    return tags;
  }
};

// A broker always registers fenced.
void register_broker(Fields& record, ClusterMetadata& cluster) {
  const auto id = record.next<BrokerId>();
  if (record.version >= 2) record.next<bool>();
  const auto incarnation = record.next<Uuid>();
  cluster.brokers[id] = {id, record.next<BrokerEpoch>(), incarnation};
}

void change_broker(Fields& record, ClusterMetadata& cluster) {
  BrokerRegistration& broker = cluster.brokers[record.next<BrokerId>()];
  record.next<BrokerEpoch>();
  for (auto& [tag, field] : record.tagged()) {
    if (tag == 0) broker.fenced = field.next<std::int8_t>() > 0;
    if (tag == 1) broker.shutting_down = field.next<std::int8_t>() > 0;
  }
}

// Most later records name the topic by its id.
void add_topic(Fields& record, ClusterMetadata& cluster) {
  const auto name = record.next<std::string>();
  const Uuid id = cluster.topics[name].id = record.next<Uuid>();
  cluster.topic_names[id] = name;
}

void set_config(Fields& record, ClusterMetadata& cluster) {
  constexpr std::int8_t of_a_topic = 2;
  if (record.next<std::int8_t>() != of_a_topic) return;
  KeyValues& configs = cluster.topics[record.next<std::string>()].configs;
  const auto key = record.next<std::string>();
  configs.erase(key);
  if (const auto value = record.next<NullableString>()) configs[key] = *value;
}

PartitionState& named_partition(Fields& record, ClusterMetadata& cluster) {
  const auto index = record.next<std::int32_t>();
  auto& all = cluster.topics[cluster.topic_names[record.next<Uuid>()]].partitions;
  if (index >= std::ssize(all)) all.resize(index + 1);
  return all.at(index);
}

void add_partition(Fields& record, ClusterMetadata& cluster) {
  PartitionState& partition = named_partition(record, cluster);
  partition.replicas = record.next<BrokerIds>();
  partition.isr = record.next<BrokerIds>();
  record.next<BrokerIds>();  // These two are for reassignment.
  record.next<BrokerIds>();
  partition.leader = record.next<BrokerId>();
  partition.leader_epoch = record.next<LeaderEpoch>();
  partition.partition_epoch = record.next<PartitionEpoch>();
}

void change_partition(Fields& record, ClusterMetadata& cluster) {
  PartitionState& partition = named_partition(record, cluster);
  partition.partition_epoch = partition.partition_epoch + 1;
  for (auto& [tag, field] : record.tagged()) {
    if (tag == 0) partition.isr = field.next<BrokerIds>();
    if (tag == 2) partition.replicas = field.next<BrokerIds>();
    if (tag == 6) partition.elr = field.next<BrokerIds>();
    if (tag == 1) {
      partition.leader = field.next<BrokerId>();
      partition.leader_epoch = partition.leader_epoch + 1;
    }
  }
}

void clear_eligible_replicas(Fields& record, ClusterMetadata& cluster) {
  const auto only = record.next<std::string>();
  for (auto& [name, topic] : cluster.topics) {
    if (!only.empty() && name != only) continue;
    for (PartitionState& partition : topic.partitions) partition.elr.clear();
  }
}

}  // namespace

void replay_kafka_metadata(BytesView batches, ClusterMetadata& cluster) {
  for (const Batch batch : split_batches(batches)) {
    cluster.end = batch.end_offset();
    if (batch.is_control()) continue;
    RecordReader records(batch);
    while (const RecordView* record = records.next()) {
      Fields fields{Reader(record->value.value_or(""))};
      fields.reader.unsigned_varint();  // The version of this framing.
      const std::uint64_t type = fields.reader.unsigned_varint();
      fields.version = static_cast<Version>(fields.reader.unsigned_varint());
      switch (type) {
        case 0: register_broker(fields, cluster); break;
        case 2: add_topic(fields, cluster); break;
        case 3: add_partition(fields, cluster); break;
        case 4: set_config(fields, cluster); break;
        case 5: change_partition(fields, cluster); break;
        case 9: cluster.topics.erase(cluster.topic_names[fields.next<Uuid>()]); break;
        case 17: change_broker(fields, cluster); break;
        case 28: clear_eligible_replicas(fields, cluster); break;
        default: break;
      }
    }
  }
}

}  // namespace minikafka
