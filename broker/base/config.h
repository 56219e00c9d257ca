// Settings, in the form that the broker and the controller use them.
#pragma once

#include "common/records/compression.h"
#include "common/runtime/network.h"
#include "common/settings/settings.h"

namespace minikafka {

// A topic's own settings, and for the rest the node's defaults.
struct TopicConfig {
  TopicConfig(const KeyValues& overrides, const Settings& node);

  std::int64_t min_insync_replicas;
  bool unclean_leader_election;
  std::int64_t flush_messages;
  std::int64_t max_message_bytes;
  std::optional<Compression> compression;  // None keeps the producer's.
  bool log_append_time;
  Duration timestamp_after_max;
  std::int64_t segment_bytes;
  Duration segment_age;
  std::int64_t retention_bytes;  // Negative keeps all, here and in the next.
  Duration retention_age;
  bool compact;
  bool only_compacts;
  double min_dirty_ratio;
  Duration min_compaction_lag;
  Duration delete_retention;
};

struct NodeConfig {
  // Throws InputError.
  explicit NodeConfig(Settings given);

  Settings settings;  // For those that are read only once.
  BrokerId id;
  Address listener;
  Address controller;
  Duration session_timeout;
  Duration replica_lag_time_max;
  Duration replica_fetch_wait_max;
  Duration replica_fetch_backoff;
  Duration replica_socket_timeout;
  bool eligible_leader_replicas;
};

// The address of a setting that must hold exactly one. Throws InputError.
[[nodiscard]] Address only_address(const Settings& settings, std::string_view name);

}  // namespace minikafka
