// batch_check.h: may a producer's batch be stored?
//
// Followers copy a batch without opening it, and consumers cannot get past one that they cannot
// read. So the leader checks it once, completely.
//
// In Kafka: UnifiedLog.analyzeAndValidateRecords, LogValidator.
#pragma once

#include "broker/base/config.h"
#include "common/events/event.h"
#include "common/protocol/produce.h"
#include "common/records/record.h"
#include "minikafka/error_code.h"

namespace minikafka {

// Whether a request's records for one partition are exactly one batch that a client may write.
[[nodiscard]] ErrorCode check_framing(BytesView records, std::int16_t produce_version);

struct BatchCheck {
  ErrorCode error = ErrorCode::none;
  std::string reason;                // In words, where the error alone does not say what is wrong.
  std::vector<RecordError> records;  // Those at fault. The whole batch is refused with them.
};

// Checks one batch's size, checksum and records, and gives it the form in which it is stored.
[[nodiscard]] Decision<BatchCheck> check_batch(Bytes& batch, const TopicConfig& config,
                                               Timestamp now);

}  // namespace minikafka
