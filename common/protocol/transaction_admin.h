// Looking at transactions from outside: as their coordinator sees them, and as a partition does.
#pragma once

#include "common/protocol/coordination.h"
#include "common/protocol/partition_lists.h"

namespace minikafka {

struct DescribeProducersResponse {
  struct Producer {
    ProducerId producer_id;
    std::int32_t producer_epoch = -1;
    Sequence last_sequence;
    Timestamp last_timestamp = -1;
    CoordinatorEpoch coordinator_epoch;
    Offset transaction_start;  // None unless a transaction is open.

    static void fields(auto& self, auto& field) {
      field("producer_id", self.producer_id);
      field("producer_epoch", self.producer_epoch);
      field("last_sequence", self.last_sequence);
      field("last_timestamp", self.last_timestamp);
      field("coordinator_epoch", self.coordinator_epoch);
      field("transaction_start", self.transaction_start);
    }
  };
  struct Partition {
    std::int32_t index = 0;
    ErrorCode error = ErrorCode::none;
    std::vector<Producer> producers;

    static void fields(auto& self, auto& field) {
      field("index", self.index);
      field("error", self.error);
      field.unused("message", NullableString{});
      field("producers", self.producers);
    }
  };
  std::vector<Topic<Partition>> topics;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("topics", self.topics);
  }
};

struct DescribeProducersRequest {
  static constexpr Api api{
      .key = 61, .name = "describe-producers", .versions = {0, 0}, .first_flexible = 0};
  using Response = DescribeProducersResponse;

  PartitionList topics;

  static void fields(auto& self, auto& field) { field("topics", self.topics); }
};

struct DescribeTransactionsResponse {
  struct Entry {
    ErrorCode error = ErrorCode::none;
    std::string transactional_id;
    std::string state;
    std::int32_t timeout_ms = 0;
    Timestamp started = 0;
    ProducerId producer_id{0};
    ProducerEpoch producer_epoch{0};
    PartitionList topics;

    static void fields(auto& self, auto& field) {
      field("error", self.error);
      field("transactional_id", self.transactional_id);
      field("state", self.state);
      field("timeout_ms", self.timeout_ms);
      field("started", self.started);
      field("producer_id", self.producer_id);
      field("producer_epoch", self.producer_epoch);
      field("topics", self.topics);
    }
  };
  std::vector<Entry> transactions;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("transactions", self.transactions);
  }
};

struct DescribeTransactionsRequest {
  static constexpr Api api{
      .key = 65, .name = "describe-transactions", .versions = {0, 0}, .first_flexible = 0};
  using Response = DescribeTransactionsResponse;

  std::vector<std::string> transactional_ids;

  static void fields(auto& self, auto& field) {
    field("transactional_ids", self.transactional_ids);
  }
};

struct ListTransactionsResponse {
  struct Entry {
    std::string transactional_id;
    ProducerId producer_id;
    std::string state;

    static void fields(auto& self, auto& field) {
      field("transactional_id", self.transactional_id);
      field("producer_id", self.producer_id);
      field("state", self.state);
    }
  };
  ErrorCode error = ErrorCode::none;
  std::vector<std::string> unknown_states;
  std::vector<Entry> transactions;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("error", self.error);
    field("unknown_states", self.unknown_states);
    field("transactions", self.transactions);
  }
};

// Each broker lists only the transactions that it coordinates. An empty filter lets all through.
struct ListTransactionsRequest {
  static constexpr Api api{
      .key = 66, .name = "list-transactions", .versions = {0, 0}, .first_flexible = 0};
  using Response = ListTransactionsResponse;

  std::vector<std::string> states;
  std::vector<ProducerId> producer_ids;

  static void fields(auto& self, auto& field) {
    field("states", self.states);
    field("producer_ids", self.producer_ids);
  }
};

}  // namespace minikafka
