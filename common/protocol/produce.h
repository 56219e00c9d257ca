// Writing records: Produce, and InitProducerId, which gives a producer its identity.
#pragma once

#include "common/protocol/message.h"

namespace minikafka {

// What must be true before the producer is told of success.
enum class Acks : std::int16_t {
  none = 0,    // Nothing. The broker does not even answer.
  leader = 1,  // The leader has appended the batch.
  all = -1,    // Every in-sync replica has.
};

// A record that is the reason why its whole batch was refused.
struct RecordError {
  std::int32_t index = 0;  // In the batch.
  NullableString message;

  static void fields(auto& self, auto& field) {
    field("index", self.index);
    field("message", self.message);
  }
};

struct ProduceResponse {
  struct Partition {
    std::int32_t index = 0;
    ErrorCode error = ErrorCode::none;
    Offset base_offset;  // Of the batch's first record. For a duplicate, that of the original.
    Timestamp log_append_time = -1;  // If the topic replaces the records' times with the leader's.
    Offset log_start_offset;
    std::vector<RecordError> record_errors;
    NullableString error_message;

    static void fields(auto& self, auto& field) {
      field("index", self.index);
      field("error", self.error);
      field("base_offset", self.base_offset);
      field("log_append_time", self.log_append_time);
      field("log_start_offset", self.log_start_offset, since(5));
      field("record_errors", self.record_errors, since(8));
      field("error_message", self.error_message, since(8));
    }
  };
  std::vector<Topic<Partition>> topics;

  static void fields(auto& self, auto& field) {
    field("topics", self.topics);
    field.unused("throttle_time_ms", std::int32_t{0});
  }
};

// Asks a leader to append one batch to each of some partitions. Each partition succeeds or fails
// alone, and an error does not always mean that the batch is not in the log.
struct ProduceRequest {
  static constexpr Api api{
      .key = 0, .name = "produce", .versions = {3, 12}, .first_flexible = 9, .newest_under_v1 = 10};
  using Response = ProduceResponse;
  static constexpr Version first_abortable = 11;  // Its sender knows TRANSACTION_ABORTABLE.
  static constexpr Version first_under_v2 = 12;

  struct Partition {
    std::int32_t index = 0;
    Records records;  // One batch. The producer id, epoch and sequence are in its header.

    static void fields(auto& self, auto& field) {
      field("index", self.index);
      field("records", self.records);
    }
  };
  NullableString transactional_id;
  Acks acks = Acks::all;
  std::int32_t timeout_ms = 0;  // Limits the wait for the followers. The append is not undone.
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

// Without a transactional id, any broker answers with a new producer id. With one, its coordinator
// answers with the same id as before and a higher epoch, which fences every earlier producer.
struct InitProducerIdRequest {
  static constexpr Api api{
      .key = 22, .name = "init-producer-id", .versions = {0, 5}, .first_flexible = 2};
  using Response = InitProducerIdResponse;

  NullableString transactional_id;
  std::int32_t transaction_timeout_ms = INT32_MAX;
  // None from a new producer. One that wants a higher epoch gives its own, and may be refused.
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
