// Reading records, and finding where to read. Consumers and followers send the same Fetch.
#pragma once

#include "common/protocol/message.h"

namespace minikafka {

enum class Isolation : std::int8_t { read_uncommitted = 0, read_committed = 1 };

// Where a leader epoch ends in some log: the offset after its last record.
struct EpochEnd {
  LeaderEpoch epoch;
  Offset end_offset;

  auto operator<=>(const EpochEnd&) const = default;
  static void fields(auto& self, auto& field) {
    field("epoch", self.epoch);
    field("end_offset", self.end_offset);
  }
};

// From version 13, a fetch knows a topic by its id. So it never reads a new topic of the same name.
template <class Partition>
struct FetchTopic {
  std::string name;
  std::vector<Partition> partitions;
  Uuid id{};

  static void fields(auto& self, auto& field) {
    field("name", self.name, until(12));
    field("topic_id", self.id, since(13));
    field("partitions", self.partitions);
  }
};

struct FetchResponse {
  struct AbortedTransaction {
    ProducerId producer_id;
    Offset first_offset;

    static void fields(auto& self, auto& field) {
      field("producer_id", self.producer_id);
      field("first_offset", self.first_offset);
    }
  };
  struct Partition {
    std::int32_t index = 0;
    ErrorCode error = ErrorCode::none;
    Offset high_watermark;      // Records below it are committed. No consumer reads past it.
    Offset last_stable_offset;  // Below it, every transaction has ended.
    Offset log_start_offset;
    // Under read_committed. The records include the aborted ones, and the consumer hides them.
    std::optional<std::vector<AbortedTransaction>> aborted_transactions;
    Records records;
    // In place of records: the reader's log differs from the leader's, from here or earlier.
    std::optional<EpochEnd> diverging_epoch;

    static void fields(auto& self, auto& field) {
      field("index", self.index);
      field("error", self.error);
      field("high_watermark", self.high_watermark);
      field("last_stable_offset", self.last_stable_offset);
      field("log_start_offset", self.log_start_offset, since(5));
      field("aborted_transactions", self.aborted_transactions);
      field.unused("preferred_read_replica", BrokerId{}, since(11));
      field("records", self.records);
    }
    static void tagged_fields(auto& self, auto& field) {
      field(0, "diverging_epoch", self.diverging_epoch);
    }
  };
  ErrorCode error = ErrorCode::none;
  std::int32_t session_id = 0;  // 0 declines a fetch session.
  std::vector<FetchTopic<Partition>> topics;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("error", self.error, since(7));
    field("session_id", self.session_id, since(7));
    field("topics", self.topics);
  }
};

// Asks a leader for the batches from an offset on. The leader waits up to max_wait_ms for
// min_bytes. A follower may read to the log's end, a consumer to the high watermark, and a
// read_committed consumer to the last stable offset.
struct FetchRequest {
  static constexpr Api api{
      .key = 1, .name = "fetch", .versions = {4, 13}, .first_flexible = 12, .newest_sent = 12};
  using Response = FetchResponse;

  // Kafka's followers send their broker epoch and the topic's id in versions 13 to 15. Ours send
  // them in version 12, under a tag that Kafka does not use.
  static constexpr unsigned private_tag = 10'000;

  struct Partition {
    std::int32_t index = 0;
    LeaderEpoch current_leader_epoch;  // If the broker knows another, one of the two is behind.
    Offset fetch_offset;               // From a follower, it also says "I have all before this".
    LeaderEpoch last_fetched_epoch;    // Of the batch before that offset, to detect divergence.
    std::int32_t max_bytes = 0;
    std::optional<Uuid> topic_id;
    Offset log_start_offset;  // A follower's own.

    static void fields(auto& self, auto& field) {
      field("index", self.index);
      field("current_leader_epoch", self.current_leader_epoch, since(9));
      field("fetch_offset", self.fetch_offset);
      field("last_fetched_epoch", self.last_fetched_epoch, since(12));
      field("log_start_offset", self.log_start_offset, since(5));
      field("max_bytes", self.max_bytes);
    }
    static void tagged_fields(auto& self, auto& field) {
      field(private_tag, "topic_id", self.topic_id);
    }
  };
  BrokerId replica_id;  // None for a consumer.
  std::int32_t max_wait_ms = 0;
  std::int32_t min_bytes = 0;
  std::int32_t max_bytes = INT32_MAX;
  Isolation isolation = Isolation::read_uncommitted;
  std::int32_t session_id = 0;
  std::int32_t session_epoch = -1;
  std::vector<FetchTopic<Partition>> topics;
  std::optional<BrokerEpoch> replica_epoch;  // Tells this follower from itself before a restart.

  static void fields(auto& self, auto& field) {
    field("replica_id", self.replica_id);
    field("max_wait_ms", self.max_wait_ms);
    field("min_bytes", self.min_bytes);
    field("max_bytes", self.max_bytes);
    field("isolation_level", self.isolation);
    field("session_id", self.session_id, since(7));
    field("session_epoch", self.session_epoch, since(7));
    field("topics", self.topics);
    field.unused("forgotten_topics", std::vector<FetchTopic<std::int32_t>>{}, since(7));
    field.unused("rack_id", std::string{}, since(11));
  }
  static void tagged_fields(auto& self, auto& field) {
    field(private_tag, "replica_epoch", self.replica_epoch);
  }
};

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

// Finds the first offset at or after a time, or either end of the log. `latest` is as far as a
// consumer with this isolation may read.
struct ListOffsetsRequest {
  static constexpr Api api{
      .key = 2, .name = "list-offsets", .versions = {1, 7}, .first_flexible = 6};
  using Response = ListOffsetsResponse;

  static constexpr Timestamp latest = -1;
  static constexpr Timestamp earliest = -2;
  static constexpr Timestamp max_timestamp = -3;  // The record with the highest time. Version 7.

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

// Asks where a leader epoch ends in the leader's log. Java's consumer asks after an election, to
// find out whether records that it has read were truncated.
struct OffsetForLeaderEpochRequest {
  static constexpr Api api{
      .key = 23, .name = "offset-for-leader-epoch", .versions = {2, 4}, .first_flexible = 4};
  using Response = OffsetForLeaderEpochResponse;

  struct Partition {
    std::int32_t index = 0;
    LeaderEpoch current_leader_epoch;
    LeaderEpoch leader_epoch;  // The one whose end is asked for.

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
