#include "scenarios/engine/stages/kafka_metadata.h"

#include "common/protocol/codec.h"
#include "common/records/record.h"

namespace minikafka {

// Takes one record's fields in order. We need few of them, so most are only stepped over.
class KafkaMetadata::Fields {
 public:
  Fields(BytesView bytes, Version version) : reader_(bytes), version_(version) {}

  template <class Value>
  Value next() {
    Value value{};
    Decoder(reader_, {version_}).take(value);
    return value;
  }
  template <class... Values>
  void skip() {
    (next<Values>(), ...);
  }
  std::uint64_t count() { return reader_.unsigned_varint(); }

  std::map<std::uint64_t, Fields> tagged() {
    std::map<std::uint64_t, Fields> tags;
    for (std::uint64_t left = count(); left > 0 && reader_.ok(); --left) {
      const std::uint64_t tag = count();
      tags.try_emplace(tag, reader_.bytes(count()), version_);
    }
    return tags;
  }

  [[nodiscard]] Version version() const { return version_; }

 private:
  Reader reader_;
  Version version_;
};

void KafkaMetadata::replay(BytesView batches) {
  static const std::map<std::uint64_t, void (KafkaMetadata::*)(Fields&)> by_type{
      {0, &KafkaMetadata::register_broker},  {2, &KafkaMetadata::add_topic},
      {3, &KafkaMetadata::add_partition},    {4, &KafkaMetadata::set_config},
      {5, &KafkaMetadata::change_partition}, {9, &KafkaMetadata::remove_topic},
      {17, &KafkaMetadata::change_broker},   {28, &KafkaMetadata::clear_eligible_replicas},
  };
  for (const Batch batch : split_batches(batches)) {
    cluster_.end = batch.end_offset();
    if (batch.is_control()) continue;
    RecordReader records(batch);
    while (const RecordView* record = records.next()) {
      Reader frame(record->value.value_or(""));
      frame.unsigned_varint();  // The version of this framing.
      const auto apply = by_type.find(frame.unsigned_varint());
      const auto version = static_cast<Version>(frame.unsigned_varint());
      Fields fields(frame.rest(), version);
      if (apply != by_type.end()) (this->*apply->second)(fields);
    }
  }
}

// A broker always registers fenced.
void KafkaMetadata::register_broker(Fields& record) {
  const auto id = record.next<BrokerId>();
  if (record.version() >= 2) record.skip<bool>();
  const auto incarnation = record.next<Uuid>();
  cluster_.brokers[id] = {id, record.next<BrokerEpoch>(), incarnation};
}

void KafkaMetadata::change_broker(Fields& record) {
  BrokerRegistration& broker = cluster_.brokers[record.next<BrokerId>()];
  record.skip<BrokerEpoch>();
  for (auto& [tag, field] : record.tagged()) {
    if (tag == 0) broker.fenced = field.next<std::int8_t>() > 0;
    if (tag == 1) broker.shutting_down = field.next<std::int8_t>() > 0;
  }
}

void KafkaMetadata::add_topic(Fields& record) {
  const auto name = record.next<std::string>();
  const auto id = record.next<Uuid>();
  topic_names_[id] = name;
  cluster_.topics[name].id = id;
}

void KafkaMetadata::remove_topic(Fields& record) {
  cluster_.topics.erase(topic_names_[record.next<Uuid>()]);
}

void KafkaMetadata::set_config(Fields& record) {
  constexpr std::int8_t of_a_topic = 2;
  if (record.next<std::int8_t>() != of_a_topic) return;
  KeyValues& configs = cluster_.topics[record.next<std::string>()].configs;
  const auto key = record.next<std::string>();
  configs.erase(key);
  if (const auto value = record.next<NullableString>()) configs[key] = *value;
}

PartitionState& KafkaMetadata::named_partition(Fields& record) {
  const auto index = record.next<std::int32_t>();
  std::vector<PartitionState>& all = cluster_.topics[topic_names_[record.next<Uuid>()]].partitions;
  if (index >= std::ssize(all)) all.resize(index + 1);
  return all.at(index);
}

void KafkaMetadata::add_partition(Fields& record) {
  PartitionState& partition = named_partition(record);
  partition.replicas = record.next<BrokerIds>();
  partition.isr = record.next<BrokerIds>();
  record.skip<BrokerIds, BrokerIds>();  // For reassignment.
  partition.leader = record.next<BrokerId>();
  partition.leader_epoch = record.next<LeaderEpoch>();
  partition.partition_epoch = record.next<PartitionEpoch>();
}

void KafkaMetadata::change_partition(Fields& record) {
  PartitionState& partition = named_partition(record);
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

void KafkaMetadata::clear_eligible_replicas(Fields& record) {
  const auto only = record.next<std::string>();
  for (auto& [name, topic] : cluster_.topics) {
    if (!only.empty() && name != only) continue;
    for (PartitionState& partition : topic.partitions) partition.elr.clear();
  }
}

}  // namespace minikafka
