// internal_records.h: what coordinators write to __consumer_offsets and __transaction_state.
//
// A coordinator keeps nothing anywhere else. Each record is the whole new state of its key, so the
// last one wins, compaction may drop the others, and a null value says that the key is gone.
//
// The layouts are Kafka's: a key starts with its type and a value with its version, two bytes each.
// In Kafka: OffsetCommitKey and Value, GroupMetadataKey and Value, TransactionLogKey and Value.
#pragma once

#include <set>
#include <variant>

#include "common/protocol/coordination.h"
#include "common/protocol/message.h"
#include "common/records/consumer_group_records.h"
#include "common/records/record.h"

namespace minikafka {

struct StoredOffset {
  Offset offset;
  LeaderEpoch leader_epoch;
  std::string metadata;
  Timestamp committed = -1;
  Timestamp expires = -1;  // Only if an old client asked for a retention time of its own.

  bool operator==(const StoredOffset&) const = default;
};

// A classic group as it was after its last completed rebalance.
struct StoredGroup {
  struct Member {
    std::string member_id;
    std::string client_id;
    std::string client_host;
    std::int32_t rebalance_timeout_ms = -1;
    std::int32_t session_timeout_ms = 0;
    Blob subscription;
    Blob assignment;
    NullableString group_instance_id;

    bool operator==(const Member&) const = default;
    static void fields(auto& self, auto& field) {
      field("member_id", self.member_id);
      field("group_instance_id", self.group_instance_id, since(3));
      field("client_id", self.client_id);
      field("client_host", self.client_host);
      field("rebalance_timeout_ms", self.rebalance_timeout_ms, since(1));
      field("session_timeout_ms", self.session_timeout_ms);
      field("subscription", self.subscription);
      field("assignment", self.assignment);
    }
  };
  std::string protocol_type;
  Generation generation{0};
  NullableString protocol_name;
  NullableString leader;
  Timestamp changed = -1;
  std::vector<Member> members;

  bool operator==(const StoredGroup&) const = default;
};

// All that a coordinator knows of one transactional id.
struct Transaction {
  ProducerId producer_id;
  ProducerEpoch epoch;
  std::int32_t timeout_ms = 0;
  TransactionState state = TransactionState::empty;
  std::set<TopicPartition> partitions;
  Timestamp updated = -1;
  Timestamp started = -1;
  // The last three are set under transactions v2. Two of them serve when the epochs are used up.
  std::optional<ProducerId> previous_id;
  std::optional<ProducerId> next_id;
  std::optional<TransactionVersion> version;  // That under which the last transaction was ended.

  bool operator==(const Transaction&) const = default;
};

struct OffsetRecord {
  std::string group_id;
  TopicPartition partition;
  std::optional<StoredOffset> value;

  bool operator==(const OffsetRecord&) const = default;
};
struct GroupRecord {
  std::string group_id;
  std::optional<StoredGroup> value;

  bool operator==(const GroupRecord&) const = default;
};
struct TransactionRecord {
  std::string transactional_id;
  std::optional<Transaction> value;

  bool operator==(const TransactionRecord&) const = default;
};
using InternalRecord =
    std::variant<OffsetRecord, GroupRecord, ConsumerGroupRecord, TransactionRecord>;

void add_internal_record(BatchBuilder& batch, const InternalRecord& record, Timestamp timestamp);

// Nothing for another topic, a kind of record that we do not know, or one that is malformed.
// An OffsetRecord in a transactional batch counts only if its producer's next marker commits.
[[nodiscard]] std::optional<InternalRecord> read_internal_record(std::string_view topic,
                                                                 const RecordView& record);

// "billing orders/0=5", "billing generation 2, 1 member", "payments epoch 0 PrepareCommit".
[[nodiscard]] std::string describe_internal_record(const InternalRecord& record);

}  // namespace minikafka
