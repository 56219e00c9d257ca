// producer_config.h: which settings can go together?
//
// Idempotence is on by default, but it needs acks=all and retries. A user who asks only for acks=1
// loses idempotence without being told. One who asks for both is refused.
//
// Invariant: an idempotent producer has acks=all, retries, and at most five requests in flight.
// In Kafka:  ProducerConfig.postProcessAndValidateIdempotenceConfigs.
// Lesson:    lost-ack.
#pragma once

#include "client/cluster/client_config.h"
#include "common/protocol/produce.h"
#include "common/records/compression.h"

namespace minikafka {

struct ProducerConfig : ClientConfig {
  // Throws InputError if the settings contradict each other.
  explicit ProducerConfig(const Settings& settings);

  Acks acks;
  std::int64_t retries;
  std::size_t max_in_flight;
  bool idempotent;
  std::size_t batch_size;
  Duration linger;
  std::size_t buffer_memory;
  Duration max_block;
  Duration delivery_timeout;
  std::size_t max_request_size;
  Compression compression;
  NullableString transactional_id;
  Duration transaction_timeout;
};

}  // namespace minikafka
