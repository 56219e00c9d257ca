// What brokers say to the controller. These are our own messages: each is Kafka's request of the
// same name, cut down to the fields that a cluster with one controller needs.
#pragma once

#include "common/protocol/fetch.h"

namespace minikafka {

[[nodiscard]] constexpr Api controller_api(std::int16_t number, std::string_view name) {
  return {.key = static_cast<std::int16_t>(10'000 + number),
          .name = name,
          .versions = {0, 0},
          .first_flexible = 0};
}

// What a broker has on its disk for one partition. Kafka's controller is not told this.
struct LogReport {
  enum class Condition : std::int8_t { present, cut_short, older, gone };

  TopicPartition partition;
  Condition condition = Condition::present;
  Uuid topic_id{};  // All zeros if it is not known.
  EpochEnd last;
  ProducerId highest_producer_id;
  Offset high_watermark;  // As it was last saved.

  static void fields(auto& self, auto& field) {
    field("topic", self.partition.topic);
    field("index", self.partition.index);
    field("condition", self.condition);
    field("topic_id", self.topic_id);
    field("last", self.last);
    field("highest_producer_id", self.highest_producer_id);
    field("high_watermark", self.high_watermark);
  }
};

// Which log of decisions a broker has followed. See history_check.h.
struct MetadataFollower {
  BrokerId broker;
  std::string cluster_id;
  Blob history;

  static void fields(auto& self, auto& field) {
    field("broker_id", self.broker);
    field("cluster_id", self.cluster_id);
    field("history", self.history);
  }
};

// Sent at each start. The answer's broker epoch tells this run of the broker from all earlier ones.
struct RegisterBrokerRequest {
  static constexpr Api api = controller_api(0, "broker-registration");
  struct Response {
    ErrorCode error = ErrorCode::none;
    BrokerEpoch epoch;
    std::string cluster_id;
    std::string refusal;  // Why it is of no use to ask again, if that is so.

    static void fields(auto& self, auto& field) {
      field("error", self.error);
      field("broker_epoch", self.epoch);
      field("cluster_id", self.cluster_id);
      field("refusal", self.refusal);
    }
  };

  BrokerId broker;
  std::string cluster_id;  // The cluster that the broker's data belongs to. Empty if it has none.
  Uuid incarnation{};      // Random, and new at each start of the process.
  std::string host;
  std::int32_t port = 0;
  BrokerEpoch clean_shutdown_epoch;  // None after a crash, which may have lost records.
  std::int32_t min_insync_replicas = 1;
  std::vector<LogReport> logs;
  bool lost_power = false;
  Blob history;

  static void fields(auto& self, auto& field) {
    field("broker_id", self.broker);
    field("cluster_id", self.cluster_id);
    field("incarnation_id", self.incarnation);
    field("host", self.host);
    field("port", self.port);
    field("previous_broker_epoch", self.clean_shutdown_epoch);
    field("min_insync_replicas", self.min_insync_replicas);
    field("logs", self.logs);
    field("lost_power", self.lost_power);
    field("history", self.history);
  }
};

// Keeps a broker's session alive. When these stop, the controller fences the broker and elects
// other leaders for its partitions.
struct BrokerHeartbeatRequest {
  static constexpr Api api = controller_api(1, "broker-heartbeat");
  struct Response {
    ErrorCode error = ErrorCode::none;
    bool should_shut_down = false;

    static void fields(auto& self, auto& field) {
      field("error", self.error);
      field("should_shut_down", self.should_shut_down);
    }
  };

  BrokerId broker;
  BrokerEpoch epoch;
  Offset metadata_end;  // How much of the controller's log the broker has replayed.
  bool wants_to_shut_down = false;
  std::vector<LogReport> logs;  // Of the partitions whose election needs them.

  static void fields(auto& self, auto& field) {
    field("broker_id", self.broker);
    field("broker_epoch", self.epoch);
    field("metadata_end", self.metadata_end);
    field("want_shut_down", self.wants_to_shut_down);
    field("logs", self.logs);
  }
};

// Waits for the controller's log to grow past `offset`, and returns the new batches.
struct FetchMetadataRequest {
  static constexpr Api api = controller_api(2, "fetch-metadata");
  struct Response {
    Records records;
    bool refused = false;  // The broker has followed another log.

    static void fields(auto& self, auto& field) {
      field("records", self.records);
      field("refused", self.refused);
    }
  };

  Offset offset;
  std::int32_t max_wait_ms = 0;
  MetadataFollower follower;  // Only in the first fetch of a connection.

  static void fields(auto& self, auto& field) {
    field("offset", self.offset);
    field("max_wait_ms", self.max_wait_ms);
    field("follower", self.follower);
  }
};

// A leader proposes a new ISR. It learns of success as everyone does: from the controller's log.
struct AlterPartitionRequest {
  static constexpr Api api = controller_api(3, "alter-partition");
  struct Response {
    ErrorCode error = ErrorCode::none;

    static void fields(auto& self, auto& field) { field("error", self.error); }
  };

  struct Member {
    BrokerId broker;
    BrokerEpoch epoch;  // As seen in its last fetch, if any.

    static void fields(auto& self, auto& field) {
      field("broker_id", self.broker);
      field("broker_epoch", self.epoch);
    }
  };
  Member sender;
  TopicPartition partition;
  Uuid topic_id{};
  LeaderEpoch leader_epoch;        // Fences a leader that has been replaced.
  PartitionEpoch partition_epoch;  // Refuses a proposal that was made from an older ISR.
  std::vector<Member> isr;

  static void fields(auto& self, auto& field) {
    field("sender", self.sender);
    field("topic", self.partition.topic);
    field("index", self.partition.index);
    field("topic_id", self.topic_id);
    field("leader_epoch", self.leader_epoch);
    field("partition_epoch", self.partition_epoch);
    field("new_isr", self.isr);
  }
};

// Reserves a block of producer ids that no other broker will hand out.
struct AllocateProducerIdsRequest {
  static constexpr Api api = controller_api(4, "allocate-producer-ids");
  struct Response {
    ProducerId first;
    std::int32_t count = 0;

    static void fields(auto& self, auto& field) {
      field("first", self.first);
      field("count", self.count);
    }
  };

  MetadataFollower follower;

  static void fields(auto& self, auto& field) { field("follower", self.follower); }
};

// Sent by `minikafka cluster` before it stops its brokers. Kafka has no such request.
struct FenceAllBrokersRequest {
  static constexpr Api api = controller_api(5, "fence-all-brokers");
  struct Response {
    static void fields(auto& /*self*/, auto& /*field*/) {}
  };

  static void fields(auto& /*self*/, auto& /*field*/) {}
};

}  // namespace minikafka
