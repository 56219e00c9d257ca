// The rule that retention.h explains.
#include "broker/log/retention.h"

namespace minikafka {

Decision<std::optional<RetentionReason>> check_retention(const Log& log, Offset high_watermark,
                                                         const TopicConfig& config, Timestamp now) {
  using Reason = std::optional<RetentionReason>;
  const Segment& oldest = log.oldest_segment();
  if (log.size() == 0 || oldest.end_offset() > high_watermark) return Reason();

  if (oldest.end_offset() <= log.start_offset()) return Reason(RetentionReason::before_start);
  if (config.retention_bytes >= 0 && log.size() - oldest.size() >= config.retention_bytes) {
    return Reason(RetentionReason::too_large);
  }
  if (config.retention_age >= 0ms && now - oldest.newest_time() > to_millis(config.retention_age)) {
    return Reason(RetentionReason::too_old);
  }
  return Reason();
}

}  // namespace minikafka
