// Finding a place in a partition: by time with ListOffsets, by epoch with OffsetForLeaderEpoch.
#pragma once

#include "common/protocol/fetch.h"

namespace minikafka {

struct ListOffsetsResponse {
  struct Partition {
    std::int32_t index = 0;
    ErrorCode error = ErrorCode::none;
    Timestamp timestamp = -1;
    Offset offset;
    LeaderEpoch leader_epoch;

    static void fields(auto& self, auto& field) {
      field("index", self.index);
      field("error", self.error);
      field("timestamp", self.timestamp);
      field("offset", self.offset);
      field("leader_epoch", self.leader_epoch, since(4));
    }
  };
  std::vector<Topic<Partition>> topics;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0}, since(2));
    field("topics", self.topics);
  }
};

struct ListOffsetsRequest {
  static constexpr Api api{
      .key = 2, .name = "list-offsets", .versions = {1, 5}, .first_flexible = 6};
  using Response = ListOffsetsResponse;

  static constexpr Timestamp latest = -1;
  static constexpr Timestamp earliest = -2;

  struct Partition {
    std::int32_t index = 0;
    LeaderEpoch current_leader_epoch;
    Timestamp timestamp = latest;

    static void fields(auto& self, auto& field) {
      field("index", self.index);
      field("current_leader_epoch", self.current_leader_epoch, since(4));
      field("timestamp", self.timestamp);
    }
  };
  Isolation isolation = Isolation::read_uncommitted;
  std::vector<Topic<Partition>> topics;

  static void fields(auto& self, auto& field) {
    field.unused("replica_id", BrokerId{});
    field("isolation_level", self.isolation, since(2));
    field("topics", self.topics);
  }
};

struct OffsetForLeaderEpochResponse {
  struct Partition {
    ErrorCode error = ErrorCode::none;
    std::int32_t index = 0;
    EpochEnd end;

    static void fields(auto& self, auto& field) {
      field("error", self.error);
      field("index", self.index);
      field("leader_epoch", self.end.epoch);
      field("end_offset", self.end.end_offset);
    }
  };
  std::vector<Topic<Partition>> topics;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("topics", self.topics);
  }
};

struct OffsetForLeaderEpochRequest {
  static constexpr Api api{
      .key = 23, .name = "offset-for-leader-epoch", .versions = {2, 3}, .first_flexible = 4};
  using Response = OffsetForLeaderEpochResponse;

  struct Partition {
    std::int32_t index = 0;
    LeaderEpoch current_leader_epoch;
    LeaderEpoch leader_epoch;

    static void fields(auto& self, auto& field) {
      field("index", self.index);
      field("current_leader_epoch", self.current_leader_epoch);
      field("leader_epoch", self.leader_epoch);
    }
  };
  std::vector<Topic<Partition>> topics;

  static void fields(auto& self, auto& field) {
    field.unused("replica_id", BrokerId{}, since(3));
    field("topics", self.topics);
  }
};

}  // namespace minikafka
