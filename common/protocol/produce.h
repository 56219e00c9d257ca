// Writing records: Produce, and InitProducerId, which gives a producer its identity.
#pragma once

#include "common/protocol/message.h"

namespace minikafka {

// How much a producer wants to be true before it is told "done".
enum class Acks : std::int16_t {
  none = 0,    // Nothing. The broker does not even answer.
  leader = 1,  // The leader has appended the batch.
  all = -1,    // Every in-sync replica has.
};

struct ProduceResponse {
  struct Partition {
    std::int32_t index = 0;
    ErrorCode error = ErrorCode::none;
    Offset base_offset;
    Timestamp log_append_time = -1;
    Offset log_start_offset;

    static void fields(auto& self, auto& field) {
      field("index", self.index);
      field("error", self.error);
      field("base_offset", self.base_offset);
      field("log_append_time", self.log_append_time);
      field("log_start_offset", self.log_start_offset, since(5));
    }
  };
  std::vector<Topic<Partition>> topics;

  static void fields(auto& self, auto& field) {
    field("topics", self.topics);
    field.unused("throttle_time_ms", std::int32_t{0});
  }
};

struct ProduceRequest {
  static constexpr Api api{.key = 0, .name = "produce", .versions = {3, 7}, .first_flexible = 9};
  using Response = ProduceResponse;

  struct Partition {
    std::int32_t index = 0;
    Records records;

    static void fields(auto& self, auto& field) {
      field("index", self.index);
      field("records", self.records);
    }
  };
  NullableString transactional_id;
  Acks acks = Acks::all;
  std::int32_t timeout_ms = 0;
  std::vector<Topic<Partition>> topics;

  static void fields(auto& self, auto& field) {
    field("transactional_id", self.transactional_id);
    field("acks", self.acks);
    field("timeout_ms", self.timeout_ms);
    field("topics", self.topics);
  }
};

struct InitProducerIdResponse {
  ErrorCode error = ErrorCode::none;
  ProducerId producer_id;
  ProducerEpoch producer_epoch;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("error", self.error);
    field("producer_id", self.producer_id);
    field("producer_epoch", self.producer_epoch);
  }
};

struct InitProducerIdRequest {
  static constexpr Api api{
      .key = 22, .name = "init-producer-id", .versions = {0, 4}, .first_flexible = 2};
  using Response = InitProducerIdResponse;

  NullableString transactional_id;
  std::int32_t transaction_timeout_ms = INT32_MAX;
  ProducerId producer_id;
  ProducerEpoch producer_epoch;

  static void fields(auto& self, auto& field) {
    field("transactional_id", self.transactional_id);
    field("transaction_timeout_ms", self.transaction_timeout_ms);
    field("producer_id", self.producer_id, since(3));
    field("producer_epoch", self.producer_epoch, since(3));
  }
};

}  // namespace minikafka
