#include "common/records/batch.h"

namespace minikafka {

bool Batch::intact() const {
  return magic() == current_magic &&
         at<std::uint32_t>(crc_at) == crc32c(bytes_.substr(attributes_at));
}

std::optional<Batch> take_batch(BytesView& bytes) {
  if (bytes.size() < Batch::header_size) return std::nullopt;
  const Batch header(bytes);
  const std::int64_t size = header.size();
  if (size < std::int64_t{Batch::header_size} || size > std::ssize(bytes)) return std::nullopt;
  if (header.base_offset() > Offset(INT64_MAX / 2) ||
      header.base_offset() < Offset(INT64_MIN / 2)) {
    return std::nullopt;  // Sums of such offsets would overflow.
  }
  const Batch batch(bytes.substr(0, size));
  bytes.remove_prefix(size);
  return batch;
}

std::vector<Batch> split_batches(BytesView bytes) {
  std::vector<Batch> batches;
  while (const std::optional<Batch> batch = take_batch(bytes)) batches.push_back(*batch);
  return batches;
}

void stamp_leader(Bytes& batch, Offset base_offset, LeaderEpoch epoch) {
  store_big_endian(&batch[Batch::base_offset_at], base_offset.value);
  store_big_endian(&batch[Batch::leader_epoch_at], epoch.value);
}

void stamp_producer(Bytes& batch, const ProducerStamp& producer) {
  store_big_endian(&batch[Batch::producer_id_at], producer.id.value);
  store_big_endian(&batch[Batch::producer_epoch_at], producer.epoch.value);
  store_big_endian(&batch[Batch::first_sequence_at], producer.first_sequence.value);
  if (producer.transactional) {
    const int attributes = Batch(batch).attributes() | Batch::transactional_bit;
    store_big_endian(&batch[Batch::attributes_at], static_cast<std::int16_t>(attributes));
  }
  update_checksum(batch);
}

void stamp_time(Bytes& batch, Timestamp max_timestamp, bool by_broker) {
  const int attributes = (Batch(batch).attributes() & ~Batch::log_append_time_bit) |
                         (by_broker ? Batch::log_append_time_bit : 0);
  store_big_endian(&batch[Batch::attributes_at], static_cast<std::int16_t>(attributes));
  store_big_endian(&batch[Batch::max_timestamp_at], max_timestamp);
  update_checksum(batch);
}

void recompress(Bytes& batch, Compression codec) {
  const int attributes =
      (Batch(batch).attributes() & ~Batch::compression_bits) | static_cast<int>(codec);
  const BytesView packed = BytesView(batch).substr(Batch::header_size);
  const Bytes plain = decompress(Batch(batch).compression(), packed).value();
  batch.replace(Batch::header_size, Bytes::npos, compress(codec, plain));
  store_big_endian(&batch[Batch::length_at],
                   static_cast<std::int32_t>(batch.size() - Batch::leader_epoch_at));
  store_big_endian(&batch[Batch::attributes_at], static_cast<std::int16_t>(attributes));
  update_checksum(batch);
}

void update_checksum(Bytes& batch) {
  store_big_endian(&batch[Batch::crc_at], crc32c(BytesView(batch).substr(Batch::attributes_at)));
}

}  // namespace minikafka
