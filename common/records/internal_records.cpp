#include "common/records/internal_records.h"

#include "common/base/format.h"
#include "common/base/text.h"
#include "common/protocol/codec.h"
#include "common/protocol/partition_lists.h"

namespace minikafka {
namespace {

// Types 0 and 1 of __consumer_offsets are offsets, and type 2 is a classic group.
struct OffsetsKey {
  std::string group_id;
  TopicPartition partition;

  static constexpr Version offset = 1;
  static constexpr Version group = 2;
  static constexpr Version last = group;
  static constexpr Version first_flexible = 3;
  static void fields(auto& self, auto& field) {
    field("group", self.group_id);
    field("topic", self.partition.topic, until(offset));
    field("partition", self.partition.index, until(offset));
  }
};

struct OffsetValue : StoredOffset {
  static constexpr Version last = 4;
  static constexpr Version first_flexible = 4;
  static void fields(auto& self, auto& field) {
    field("offset", self.offset);
    field("leader_epoch", self.leader_epoch, since(3));
    field("metadata", self.metadata);
    field("commit_timestamp", self.committed);
    field("expire_timestamp", self.expires, Versions{1, 1});
  }
};

struct GroupValue : StoredGroup {
  static constexpr Version last = 4;
  static constexpr Version first_flexible = 4;
  static void fields(auto& self, auto& field) {
    field("protocol_type", self.protocol_type);
    field("generation", self.generation);
    field("protocol", self.protocol_name);
    field("leader", self.leader);
    field("current_state_timestamp", self.changed, since(2));
    field("members", self.members);
  }
};

struct TransactionKey {
  std::string transactional_id;

  static constexpr Version last = 0;
  static constexpr Version first_flexible = 1;
  static void fields(auto& self, auto& field) { field("transactional_id", self.transactional_id); }
};

struct TransactionValue : Transaction {
  std::optional<PartitionList> topics;

  static constexpr Version last = 1;
  static constexpr Version first_flexible = 1;
  static void fields(auto& self, auto& field) {
    field("producer_id", self.producer_id);
    field("producer_epoch", self.epoch);
    field("timeout_ms", self.timeout_ms);
    field("status", self.state);
    field("partitions", self.topics);
    field("last_update_timestamp", self.updated);
    field("start_timestamp", self.started);
  }
  static void tagged_fields(auto& self, auto& field) {
    field(0, "previous_producer_id", self.previous_id);
    field(1, "next_producer_id", self.next_id);
    field(2, "client_transaction_version", self.version);
  }
};

template <class Layout>
Bytes versioned(const Layout& layout, Version version) {
  return to_bytes(version) + to_bytes(layout, {version, version >= Layout::first_flexible});
}

template <class Layout>
std::optional<Layout> read_versioned(BytesView bytes) {
  const std::optional<Version> version = from_bytes<Version>(bytes);
  if (!version || *version < 0 || *version > Layout::last) return std::nullopt;
  return from_bytes<Layout>(bytes.substr(2), {*version, *version >= Layout::first_flexible});
}

struct KeyAndValue {
  Bytes key;
  std::optional<Bytes> value;
};

KeyAndValue lay_out(const OffsetRecord& record) {
  const Bytes key = versioned(OffsetsKey{record.group_id, record.partition}, OffsetsKey::offset);
  if (!record.value) return {key};
  return {key, versioned(OffsetValue{*record.value}, record.value->expires >= 0 ? 1 : 3)};
}

KeyAndValue lay_out(const GroupRecord& record) {
  const Bytes key = versioned(OffsetsKey{record.group_id}, OffsetsKey::group);
  if (!record.value) return {key};
  return {key, versioned(GroupValue{*record.value}, 3)};
}

KeyAndValue lay_out(const ConsumerGroupRecord& record) { return {record.key(), record.value}; }

KeyAndValue lay_out(const TransactionRecord& record) {
  const Bytes key = versioned(TransactionKey{record.transactional_id}, 0);
  if (!record.value) return {key};
  TransactionValue value{*record.value};
  if (value.state != TransactionState::empty) value.topics = by_topic(value.partitions);
  const bool has_tags = value.previous_id || value.next_id || value.version;
  return {key, versioned(value, has_tags ? 1 : 0)};
}

std::optional<InternalRecord> read_transaction_record(BytesView key_bytes, NullableBytes bytes) {
  const auto key = read_versioned<TransactionKey>(key_bytes);
  if (!key) return std::nullopt;
  if (!bytes) return TransactionRecord{key->transactional_id};
  auto value = read_versioned<TransactionValue>(*bytes);
  if (!value) return std::nullopt;
  const std::vector<TopicPartition> partitions = flatten(value->topics.value_or(PartitionList{}));
  value->partitions = {partitions.begin(), partitions.end()};
  return TransactionRecord{key->transactional_id, *value};
}

std::optional<InternalRecord> read_offsets_record(BytesView key_bytes, NullableBytes bytes) {
  const auto key = read_versioned<OffsetsKey>(key_bytes);
  if (!key) return ConsumerGroupRecord::read(key_bytes, bytes);
  if (from_bytes<Version>(key_bytes) == OffsetsKey::group) {
    const auto value = bytes ? read_versioned<GroupValue>(*bytes) : std::nullopt;
    if (bytes && !value) return std::nullopt;
    return GroupRecord{key->group_id, value};
  }
  const auto value = bytes ? read_versioned<OffsetValue>(*bytes) : std::nullopt;
  if (bytes && !value) return std::nullopt;
  return OffsetRecord{key->group_id, key->partition, value};
}

std::string put_in_words(const OffsetRecord& record) {
  if (!record.value) return fmt::format("{} {} deleted", record.group_id, record.partition);
  return fmt::format("{} {}={}", record.group_id, record.partition, record.value->offset);
}

std::string put_in_words(const GroupRecord& record) {
  if (!record.value) return record.group_id + " deleted";
  return fmt::format("{} generation {}, {}", record.group_id, record.value->generation,
                     count_of(std::ssize(record.value->members), "member"));
}

std::string put_in_words(const ConsumerGroupRecord& record) { return record.in_words(); }

std::string put_in_words(const TransactionRecord& record) {
  if (!record.value) return record.transactional_id + " deleted";
  return fmt::format("{} epoch {} {}", record.transactional_id, record.value->epoch,
                     state_name(record.value->state));
}

}  // namespace

void add_internal_record(BatchBuilder& batch, const InternalRecord& record, Timestamp timestamp) {
  const KeyAndValue bytes = std::visit([](const auto& kind) { return lay_out(kind); }, record);
  batch.add({bytes.key, bytes.value, timestamp});
}

std::optional<InternalRecord> read_internal_record(std::string_view topic,
                                                   const RecordView& record) {
  if (!record.key) return std::nullopt;
  if (topic == offsets_topic) return read_offsets_record(*record.key, record.value);
  if (topic == transactions_topic) return read_transaction_record(*record.key, record.value);
  return std::nullopt;
}

std::string describe_internal_record(const InternalRecord& record) {
  return printable(std::visit([](const auto& kind) { return put_in_words(kind); }, record));
}

}  // namespace minikafka
