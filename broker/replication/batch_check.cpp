#include "broker/replication/batch_check.h"

#include "common/records/record.h"

namespace minikafka {

ErrorCode check_framing(BytesView records, std::int16_t produce_version) {
  constexpr std::int16_t first_version_with_zstd = 7;
  const std::optional<Batch> batch = take_batch(records);
  if (!batch || !records.empty() || batch->magic() != Batch::current_magic || batch->is_control()) {
    return ErrorCode::invalid_record;
  }
  if (batch->compression() == Compression::zstd && produce_version < first_version_with_zstd) {
    return ErrorCode::unsupported_compression_type;
  }
  if (batch->is_transactional()) return ErrorCode::invalid_txn_state;
  return ErrorCode::none;
}

Decision<ErrorCode> check_batch(Bytes& batch, const TopicConfig& config, Timestamp now) {
  const Batch view(batch);
  if (view.size() > config.max_message_bytes) return ErrorCode::message_too_large;
  if (!view.intact()) return ErrorCode::corrupt_message;
  if (view.record_count() <= 0 || view.record_count() - 1 != view.last_offset_delta()) {
    return ErrorCode::invalid_record;
  }
  if (view.producer_id().known() && !view.is_control() && !view.first_sequence().known()) {
    return ErrorCode::invalid_record;
  }
  if (view.has_log_append_time()) return ErrorCode::invalid_timestamp;

  RecordReader records(view);
  Offset expected = view.base_offset();
  Timestamp newest = -1;
  while (const RecordView* record = records.next()) {
    if (record->offset != expected) return ErrorCode::invalid_record;
    expected = expected + 1;
    newest = std::max(newest, record->timestamp);
  }
  if (!records.ok()) return ErrorCode::invalid_record;
  if (newest - now > to_millis(config.timestamp_after_max)) return ErrorCode::invalid_timestamp;
  if (view.size() > config.segment_bytes) return ErrorCode::record_list_too_large;

  if (view.max_timestamp() != newest) stamp_max_timestamp(batch, newest);
  return ErrorCode::none;
}

}  // namespace minikafka
