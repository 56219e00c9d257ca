// Running a transaction: name its partitions, end it, and mark its end in each of them.
//
// Every request here carries the producer's id and epoch. An epoch lower than the coordinator's
// means that the producer has been fenced, by a successor or by the transaction's timeout.
#pragma once

#include "common/protocol/coordination.h"
#include "common/protocol/partition_lists.h"

namespace minikafka {

struct AddPartitionsToTxnResponse {
  PartitionOutcomes topics;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("topics", self.topics);
  }
};

// Tells the coordinator where markers will be needed, before any record goes there. The first one
// opens the transaction, and starts its timeout. Under transactions v2 the partition's leader sends
// it, and not the producer.
struct AddPartitionsToTxnRequest {
  static constexpr Api api{
      .key = 24, .name = "add-partitions-to-txn", .versions = {0, 3}, .first_flexible = 3};
  using Response = AddPartitionsToTxnResponse;

  // Kafka's partition leaders ask "is it added?" in version 4. Ours ask in version 3, under a tag
  // that Kafka does not use.
  static constexpr unsigned private_tag = 10'000;

  std::string transactional_id;
  ProducerId producer_id;
  ProducerEpoch producer_epoch;
  PartitionList topics;
  std::optional<bool> verify_only;

  static void fields(auto& self, auto& field) {
    field("transactional_id", self.transactional_id);
    field("producer_id", self.producer_id);
    field("producer_epoch", self.producer_epoch);
    field("topics", self.topics);
  }
  static void tagged_fields(auto& self, auto& field) {
    field(private_tag, "verify_only", self.verify_only);
  }
};

struct AddOffsetsToTxnResponse {
  ErrorCode error = ErrorCode::none;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("error", self.error);
  }
};

// The same for the group's partition of __consumer_offsets, before a TxnOffsetCommit.
struct AddOffsetsToTxnRequest {
  static constexpr Api api{
      .key = 25, .name = "add-offsets-to-txn", .versions = {0, 4}, .first_flexible = 3};
  using Response = AddOffsetsToTxnResponse;

  std::string transactional_id;
  ProducerId producer_id;
  ProducerEpoch producer_epoch;
  std::string group_id;

  static void fields(auto& self, auto& field) {
    field("transactional_id", self.transactional_id);
    field("producer_id", self.producer_id);
    field("producer_epoch", self.producer_epoch);
    field("group_id", self.group_id);
  }
};

struct EndTxnResponse {
  ErrorCode error = ErrorCode::none;
  // Under transactions v2, those of the producer's next transaction.
  ProducerId producer_id;
  ProducerEpoch producer_epoch;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("error", self.error);
    field("producer_id", self.producer_id, since(5));
    field("producer_epoch", self.producer_epoch, since(5));
  }
};

// Commits or aborts. Success means that the decision is replicated in __transaction_state. The
// markers may still be on their way, so a consumer may not see the records yet.
struct EndTxnRequest {
  static constexpr Api api{
      .key = 26, .name = "end-txn", .versions = {0, 5}, .first_flexible = 3, .newest_under_v1 = 3};
  using Response = EndTxnResponse;
  static constexpr Version first_under_v2 = 5;

  std::string transactional_id;
  ProducerId producer_id;
  ProducerEpoch producer_epoch;
  bool commit = false;

  static void fields(auto& self, auto& field) {
    field("transactional_id", self.transactional_id);
    field("producer_id", self.producer_id);
    field("producer_epoch", self.producer_epoch);
    field("commit", self.commit);
  }
};

struct WriteTxnMarkersResponse {
  struct Entry {
    ProducerId producer_id;
    PartitionOutcomes topics;

    static void fields(auto& self, auto& field) {
      field("producer_id", self.producer_id);
      field("topics", self.topics);
    }
  };
  std::vector<Entry> markers;

  static void fields(auto& self, auto& field) { field("markers", self.markers); }
};

// From a coordinator to the leaders of a transaction's partitions: append the decision. It is
// repeated until each marker is replicated.
struct WriteTxnMarkersRequest {
  static constexpr Api api{
      .key = 27, .name = "write-txn-markers", .versions = {1, 2}, .first_flexible = 1};
  using Response = WriteTxnMarkersResponse;

  struct Entry {
    ProducerId producer_id;
    ProducerEpoch producer_epoch;
    bool commit = false;
    PartitionList topics;
    CoordinatorEpoch coordinator_epoch;  // Fences a coordinator that has been replaced.
    std::int8_t transaction_version = 0;

    static void fields(auto& self, auto& field) {
      field("producer_id", self.producer_id);
      field("producer_epoch", self.producer_epoch);
      field("commit", self.commit);
      field("topics", self.topics);
      field("coordinator_epoch", self.coordinator_epoch);
      field("transaction_version", self.transaction_version, since(2));
    }
  };
  std::vector<Entry> markers;

  static void fields(auto& self, auto& field) { field("markers", self.markers); }
};

}  // namespace minikafka
