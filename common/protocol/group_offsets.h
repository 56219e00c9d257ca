// A group's committed offsets: writing them, alone or in a transaction, reading and deleting them.
#pragma once

#include "common/protocol/coordination.h"
#include "common/protocol/partition_lists.h"

namespace minikafka {

struct OffsetCommitResponse {
  PartitionOutcomes topics;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0}, since(3));
    field("topics", self.topics);
  }
};

// Stores where the group's next reader of each partition starts. It is answered once that is
// replicated in __consumer_offsets. The generation and the member id fence an evicted member.
struct OffsetCommitRequest {
  static constexpr Api api{
      .key = 8, .name = "offset-commit", .versions = {2, 9}, .first_flexible = 8};
  using Response = OffsetCommitResponse;
  static constexpr Version first_with_member_epoch = 9;  // In place of the generation (KIP-848).

  struct Partition {
    std::int32_t index = 0;
    Offset offset;  // Of the next record to read.
    LeaderEpoch leader_epoch;
    NullableString metadata = "";

    static void fields(auto& self, auto& field) {
      field("index", self.index);
      field("offset", self.offset);
      field("leader_epoch", self.leader_epoch, since(6));
      field("metadata", self.metadata);
    }
  };
  std::string group_id;
  Generation generation;  // None, with an empty member id, from a consumer that is no member.
  std::string member_id;
  std::vector<Topic<Partition>> topics;
  std::int64_t retention_time_ms = -1;
  NullableString group_instance_id;

  static void fields(auto& self, auto& field) {
    field("group_id", self.group_id);
    field("generation", self.generation);
    field("member_id", self.member_id);
    field("group_instance_id", self.group_instance_id, since(7));
    field("retention_time_ms", self.retention_time_ms, until(4));
    field("topics", self.topics);
  }
};

struct TxnOffsetCommitResponse {
  PartitionOutcomes topics;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("topics", self.topics);
  }
};

// The same inside a transaction: the offsets count only if it commits. A producer sends it, to the
// group's coordinator. The epoch fences a zombie producer, and the generation a zombie consumer.
struct TxnOffsetCommitRequest {
  static constexpr Api api{.key = 28,
                           .name = "txn-offset-commit",
                           .versions = {0, 5},
                           .first_flexible = 3,
                           .newest_under_v1 = 3};
  using Response = TxnOffsetCommitResponse;
  static constexpr Version first_abortable = 4;  // Its sender knows TRANSACTION_ABORTABLE.
  static constexpr Version first_under_v2 = 5;

  struct Partition {
    std::int32_t index = 0;
    Offset offset;
    LeaderEpoch leader_epoch;
    NullableString metadata = "";

    static void fields(auto& self, auto& field) {
      field("index", self.index);
      field("offset", self.offset);
      field("leader_epoch", self.leader_epoch, since(2));
      field("metadata", self.metadata);
    }
  };
  std::string transactional_id;
  std::string group_id;
  ProducerId producer_id;
  ProducerEpoch producer_epoch;
  Generation generation;
  std::string member_id;
  std::vector<Topic<Partition>> topics;
  NullableString group_instance_id;

  static void fields(auto& self, auto& field) {
    field("transactional_id", self.transactional_id);
    field("group_id", self.group_id);
    field("producer_id", self.producer_id);
    field("producer_epoch", self.producer_epoch);
    field("generation", self.generation, since(3));
    field("member_id", self.member_id, since(3));
    field("group_instance_id", self.group_instance_id, since(3));
    field("topics", self.topics);
  }
};

struct OffsetFetchResponse {
  struct Partition {
    std::int32_t index = 0;
    ErrorCode error = ErrorCode::none;
    Offset offset;  // None if the group has committed nothing.
    LeaderEpoch leader_epoch;
    NullableString metadata = "";

    static void fields(auto& self, auto& field) {
      field("index", self.index);
      field("offset", self.offset);
      field("leader_epoch", self.leader_epoch, since(5));
      field("metadata", self.metadata);
      field("error", self.error);
    }
  };
  struct Group {
    std::string group_id;
    ErrorCode error = ErrorCode::none;
    std::vector<Topic<Partition>> topics;

    static void fields(auto& self, auto& field) {
      field("group_id", self.group_id);
      field("topics", self.topics);
      field("error", self.error);
    }
  };
  ErrorCode error = ErrorCode::none;
  std::vector<Topic<Partition>> topics;
  std::vector<Group> groups;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0}, since(3));
    field("topics", self.topics, until(7));
    field("error", self.error, Versions{2, 7});
    field("groups", self.groups, since(8));
  }
};

// Reads a group's committed offsets. Without require_stable, a new owner could start from an offset
// that an open transaction is about to move, and process those records a second time.
struct OffsetFetchRequest {
  static constexpr Api api{
      .key = 9, .name = "offset-fetch", .versions = {1, 9}, .first_flexible = 6, .newest_sent = 7};
  using Response = OffsetFetchResponse;

  struct Group {
    std::string group_id;
    std::optional<PartitionList> topics;
    NullableString member_id;  // A member under KIP-848 may name itself, to have its epoch checked.
    Generation member_epoch;

    static void fields(auto& self, auto& field) {
      field("group_id", self.group_id);
      field("member_id", self.member_id, since(9));
      field("member_epoch", self.member_epoch, since(9));
      field("topics", self.topics);
    }
  };
  std::string group_id;
  std::optional<PartitionList> topics;  // Null asks for all.
  bool require_stable = false;          // Asks for UNSTABLE_OFFSET_COMMIT in that case.
  std::vector<Group> groups;            // Later versions ask about many at once.

  static void fields(auto& self, auto& field) {
    field("group_id", self.group_id, until(7));
    field("topics", self.topics, until(7));
    field("groups", self.groups, since(8));
    field("require_stable", self.require_stable, since(7));
  }
};

struct OffsetDeleteResponse {
  ErrorCode error = ErrorCode::none;
  PartitionOutcomes topics;

  static void fields(auto& self, auto& field) {
    field("error", self.error);
    field.unused("throttle_time_ms", std::int32_t{0});
    field("topics", self.topics);
  }
};

// Forgets a group's offsets for topics that none of its members reads.
struct OffsetDeleteRequest {
  static constexpr Api api{
      .key = 47, .name = "offset-delete", .versions = {0, 0}, .first_flexible = 1};
  using Response = OffsetDeleteResponse;

  std::string group_id;
  PartitionList topics;

  static void fields(auto& self, auto& field) {
    field("group_id", self.group_id);
    field("topics", self.topics);
  }
};

}  // namespace minikafka
