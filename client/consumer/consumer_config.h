// A consumer's settings, read once and checked against each other. In Kafka: ConsumerConfig.
#pragma once

#include "client/cluster/client_config.h"
#include "common/protocol/fetch.h"

namespace minikafka {

struct ConsumerConfig : ClientConfig {
  // Throws InputError if the settings contradict each other.
  explicit ConsumerConfig(const Settings& settings);

  std::optional<Timestamp> reset_to;  // As ListOffsets takes it. Nothing under `none`.
  FetchRequest fetch;                 // With its limits, and no partitions.
  std::int32_t max_partition_fetch_bytes;
  std::size_t max_poll_records;
  bool may_create_topics;
  Duration api_timeout;

  NullableString group_id;
  bool auto_commit;
  Duration auto_commit_interval;
  Duration session_timeout;
  Duration heartbeat_interval;
  Duration max_poll_interval;
};

}  // namespace minikafka
