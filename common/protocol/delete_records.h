// Removing the oldest records of a partition on request.
#pragma once

#include "common/protocol/message.h"

namespace minikafka {

struct DeleteRecordsResponse {
  struct Partition {
    std::int32_t index = 0;
    Offset low_watermark;  // No living replica has a record before it.
    ErrorCode error = ErrorCode::none;

    static void fields(auto& self, auto& field) {
      field("index", self.index);
      field("low_watermark", self.low_watermark);
      field("error", self.error);
    }
  };
  std::vector<Topic<Partition>> topics;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("topics", self.topics);
  }
};

// Asks leaders to move the start of their logs. Kafka Streams does so for the topics that only it
// reads, once it has committed its offsets there.
struct DeleteRecordsRequest {
  static constexpr Api api{
      .key = 21, .name = "delete-records", .versions = {0, 2}, .first_flexible = 2};
  using Response = DeleteRecordsResponse;

  struct Partition {
    std::int32_t index = 0;
    Offset before;  // -1 stands for the high watermark.

    static void fields(auto& self, auto& field) {
      field("index", self.index);
      field("offset", self.before);
    }
  };
  std::vector<Topic<Partition>> topics;
  std::int32_t timeout_ms = 0;  // Limits the wait for the followers. The deletion is not undone.

  static void fields(auto& self, auto& field) {
    field("topics", self.topics);
    field("timeout_ms", self.timeout_ms);
  }
};

}  // namespace minikafka
