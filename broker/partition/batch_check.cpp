// The rule that batch_check.h explains.
#include "broker/partition/batch_check.h"

namespace minikafka {
namespace {

// Kafka tells bytes that no release of it ever wrote from a batch that is merely old or cut short.
bool is_of_no_known_format(BytesView records) {
  constexpr std::int32_t shortest_ever_length = 14;
  if (records.size() <= Batch::magic_at) return false;
  return load_big_endian<std::int32_t>(&records[Batch::length_at]) < shortest_ever_length ||
         static_cast<std::uint8_t>(records[Batch::magic_at]) > Batch::current_magic;
}

// The rules of the topic for one record.
BatchCheck check_topic_rules(const RecordView& record, const TopicConfig& config, Timestamp now) {
  const auto name = [&] { return name_values({label_of(record)}); };
  if (config.compact && !record.key) {
    return {ErrorCode::invalid_record, name() + " has no key, which cleanup.policy=compact needs"};
  }
  if (!config.log_append_time && record.timestamp > now &&
      record.timestamp - now > to_millis(config.timestamp_after_max)) {
    return {ErrorCode::invalid_timestamp,
            name() + " is further in the future than message.timestamp.after.max.ms"};
  }
  return {};
}

}  // namespace

ErrorCode check_framing(BytesView records, std::int16_t produce_version) {
  constexpr std::int16_t first_version_with_zstd = 7;
  if (is_of_no_known_format(records)) return ErrorCode::corrupt_message;
  const std::optional<Batch> batch = take_batch(records);
  if (!batch || !records.empty() || batch->magic() != Batch::current_magic || batch->is_control()) {
    return ErrorCode::invalid_record;
  }
  if (batch->compression() == Compression::zstd && produce_version < first_version_with_zstd) {
    return ErrorCode::unsupported_compression_type;
  }
  if (batch->is_transactional() && !batch->producer_id().known()) return ErrorCode::invalid_record;
  return ErrorCode::none;
}

Decision<BatchCheck> check_batch(Bytes& batch, const TopicConfig& config, Timestamp now) {
  const auto invalid = [](std::string reason) {
    return BatchCheck{ErrorCode::invalid_record, std::move(reason)};
  };
  const auto too_large = [&] {
    return BatchCheck{ErrorCode::message_too_large,
                      fmt::format("the batch has {} bytes, and max.message.bytes={}", batch.size(),
                                  config.max_message_bytes)};
  };
  const Batch view(batch);
  if (view.base_offset() != Offset(0)) return invalid("the batch does not start at offset 0");
  if (view.size() > config.max_message_bytes) return too_large();
  if (!view.intact()) return BatchCheck{ErrorCode::corrupt_message};
  if (view.record_count() <= 0 || view.record_count() - 1 != view.last_offset_delta()) {
    return invalid("the batch's count of records does not fit its offsets");
  }
  if (view.producer_id().known() && !view.is_control() && !view.first_sequence().known()) {
    return invalid("the batch has a producer id and no sequence");
  }
  // Only a broker may claim that the times are a broker's.
  if (view.has_log_append_time()) stamp_time(batch, view.max_timestamp(), false);

  RecordReader records(view);
  if (!records.opened()) return BatchCheck{ErrorCode::unknown_server_error};
  const BytesView packed = view.bytes().substr(Batch::header_size);
  const std::optional<std::size_t> readable = size_that_java_reads(view.compression(), packed);
  if (!readable) return BatchCheck{ErrorCode::unknown_server_error};
  if (*readable != packed.size()) return invalid("other bytes follow the compressed records");
  BatchCheck refusal;
  Timestamp newest = -1;
  bool numbered_in_order = true;
  for (std::int32_t index = 0; const RecordView* record = records.next(); ++index) {
    numbered_in_order &= record->offset == Offset(index);
    newest = std::max(newest, record->timestamp);
    const BatchCheck fault = check_topic_rules(*record, config, now);
    if (fault.error == ErrorCode::none) continue;
    // The batch gets the error of its first bad record, but a wrong time goes before a missing key.
    if (refusal.error != fault.error && refusal.error != ErrorCode::invalid_timestamp) {
      refusal.error = fault.error;
      refusal.reason = fault.reason;
    }
    refusal.records.push_back({index, fault.reason});
  }
  if (!records.ok()) return invalid("its records cannot be read");
  if (refusal.error != ErrorCode::none) return refusal;
  // Kafka looks at the records' own offsets only if they are compressed, and has no better error.
  if (!numbered_in_order && view.compression() != Compression::none) {
    return BatchCheck{ErrorCode::unknown_server_error};
  }

  // Some clients leave the header's max timestamp unset.
  if (config.log_append_time || view.max_timestamp() != newest) {
    stamp_time(batch, config.log_append_time ? now : newest, config.log_append_time);
  }
  if (config.compression && config.compression != view.compression()) {
    recompress(batch, *config.compression);
    if (std::ssize(batch) > config.max_message_bytes) return too_large();
  }
  if (std::ssize(batch) > config.segment_bytes) {
    return BatchCheck{ErrorCode::record_list_too_large, "the batch is larger than segment.bytes"};
  }
  return BatchCheck{};
}

}  // namespace minikafka
