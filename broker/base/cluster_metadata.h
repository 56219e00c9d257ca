// cluster_metadata.h: what the controller has decided.
//
// The controller writes each decision to its log as a MetadataChange. It and every broker replay
// that log into a ClusterMetadata of their own. A broker's copy is always a little behind, and
// stops moving when the broker is cut off: that is how a replaced leader goes on acting as one.
//
// In Kafka: the __cluster_metadata topic, and MetadataImage.
#pragma once

#include <map>

#include "common/protocol/coordination.h"
#include "common/protocol/topics.h"
#include "common/settings/settings.h"

namespace minikafka {

struct BrokerRegistration {
  BrokerId id;
  BrokerEpoch epoch;
  Uuid incarnation{};
  std::string host;
  std::int32_t port = 0;
  bool fenced = true;
  bool shutting_down = false;
  std::optional<std::int32_t> min_insync_replicas;  // The default that it was started with.
  std::optional<Offset> confirmed_end;              // Its copy of this log is at least so long.

  // Only an active broker may lead, or join an ISR.
  [[nodiscard]] bool active() const { return !fenced && !shutting_down; }

  static void fields(auto& self, auto& field) {
    field("id", self.id);
    field("epoch", self.epoch);
    field("incarnation", self.incarnation);
    field("host", self.host);
    field("port", self.port);
    field("fenced", self.fenced);
    field("shutting_down", self.shutting_down);
  }
  static void tagged_fields(auto& self, auto& field) {
    field(0, "min_insync_replicas", self.min_insync_replicas);
    field(1, "confirmed_end", self.confirmed_end);
  }
};

struct PartitionState {
  BrokerIds replicas;  // The assignment. The first is the preferred leader.
  BrokerIds isr;       // In-sync replicas: they hold everything below the high watermark.
  BrokerIds elr;       // Eligible leader replicas: out of the ISR, yet sure to hold that too.
  BrokerId leader;     // None while the partition is offline.
  BrokerId last_known_leader;
  LeaderEpoch leader_epoch;
  PartitionEpoch partition_epoch;
  // Those that came back without their log, and have not been in the ISR since.
  std::optional<BrokerIds> lost_log;

  [[nodiscard]] bool has_lost_log(BrokerId id) const { return lost_log && contains(*lost_log, id); }
  // The controller knows of no replica to wait for, and must compare their logs.
  [[nodiscard]] bool has_no_candidate() const {
    return isr.empty() && elr.empty() && !last_known_leader.known();
  }

  bool operator==(const PartitionState&) const = default;
  static void fields(auto& self, auto& field) {
    field("replicas", self.replicas);
    field("isr", self.isr);
    field("elr", self.elr);
    field("leader", self.leader);
    field("last_known_leader", self.last_known_leader);
    field("leader_epoch", self.leader_epoch);
    field("partition_epoch", self.partition_epoch);
  }
  static void tagged_fields(auto& self, auto& field) { field(0, "lost_log", self.lost_log); }
};

// A minimum above the number of replicas could never be reached, so Kafka lowers it.
[[nodiscard]] inline std::size_t effective_min_isr(std::int64_t min_insync_replicas,
                                                   const BrokerIds& replicas) {
  return std::min(static_cast<std::size_t>(min_insync_replicas), replicas.size());
}

// One decision, whole. Each entry replaces what was known under its name.
struct MetadataChange {
  struct Topic {
    std::string name;
    Uuid id{};
    std::vector<ConfigEntry> configs;

    static void fields(auto& self, auto& field) {
      field("name", self.name);
      field("id", self.id);
      field("configs", self.configs);
    }
  };
  struct Partition {
    TopicPartition name;
    PartitionState state;

    static void fields(auto& self, auto& field) {
      field("topic", self.name.topic);
      field("index", self.name.index);
      field("state", self.state);
    }
  };
  std::vector<BrokerRegistration> brokers;
  std::vector<Topic> topics;
  std::vector<Partition> partitions;
  std::vector<std::string> deleted_topics;
  ProducerId next_producer_id;                      // None if unchanged.
  std::optional<std::int32_t> min_insync_replicas;  // The controller's own default.
  std::optional<TransactionVersion> transaction_version;

  static void fields(auto& self, auto& field) {
    field("brokers", self.brokers);
    field("topics", self.topics);
    field("partitions", self.partitions);
    field("deleted_topics", self.deleted_topics);
    field("next_producer_id", self.next_producer_id);
  }
  static void tagged_fields(auto& self, auto& field) {
    field(0, "min_insync_replicas", self.min_insync_replicas);
    field(1, "transaction_version", self.transaction_version);
  }
};

struct TopicState {
  Uuid id{};  // Tells a topic from an earlier one of the same name.
  KeyValues configs;
  std::vector<PartitionState> partitions;
};

struct ClusterMetadata {
  std::map<BrokerId, BrokerRegistration> brokers;
  std::map<std::string, TopicState, std::less<>> topics;
  std::map<Uuid, std::string> topic_names;  // Of every topic there has been, deleted ones too.
  ProducerId next_producer_id{0};
  std::int32_t controllers_min_insync_replicas = 1;
  TransactionVersion transaction_version = TransactionVersion::v1;  // Unless the log says more.
  Offset end{0};  // How much of the controller's log this reflects.
  Bytes history;  // When each of those decisions was written, in eight bytes.

  // Applies batches from the controller's log, and returns their changes. Throws DiskError if it
  // cannot read one.
  std::vector<MetadataChange> replay(BytesView batches);
  void apply(const MetadataChange& change);

  // Null if there is none.
  [[nodiscard]] const BrokerRegistration* broker(BrokerId id) const;
  [[nodiscard]] const TopicState* topic(std::string_view name) const;
  [[nodiscard]] const PartitionState* partition(PartitionKey name) const;

  // Whether there has been such a topic, and whether it is gone. An id of zeros stands for any.
  [[nodiscard]] bool has_heard_of(const std::string& name, const Uuid& id) const;
  [[nodiscard]] bool was_deleted(const std::string& name, const Uuid& id) const;

  // A node's settings, with the cluster's min.insync.replicas: the highest that any node was given.
  // The controller counts on a leader to stop committing below it, so the two must not disagree.
  [[nodiscard]] Settings with_cluster_defaults(Settings node) const;

  [[nodiscard]] bool is_active(BrokerId id) const;
  [[nodiscard]] BrokerIds active_brokers() const;
};

}  // namespace minikafka
