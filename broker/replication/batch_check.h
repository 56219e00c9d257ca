// Is a producer's batch fit to be stored? Followers and consumers trust whatever the leader takes.
// In Kafka: UnifiedLog.analyzeAndValidateRecords, LogValidator.
#pragma once

#include "broker/config.h"
#include "common/events/event.h"
#include "minikafka/error_code.h"

namespace minikafka {

// Whether a request's records for one partition are exactly one batch that a client may write.
[[nodiscard]] ErrorCode check_framing(BytesView records, std::int16_t produce_version);

// Checks one batch's size, checksum and records. It also corrects the header's max timestamp,
// which some clients leave unset, and its claim that the times are the broker's.
[[nodiscard]] Decision<ErrorCode> check_batch(Bytes& batch, const TopicConfig& config,
                                              Timestamp now);

}  // namespace minikafka
