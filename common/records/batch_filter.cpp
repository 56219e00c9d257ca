#include "common/records/batch_filter.h"

namespace minikafka {
namespace {

constexpr int delete_horizon_bit = 0x40;

// `shift` is added to each timestamp delta. A peer chose those, so the sum may wrap.
Bytes kept_records(BytesView records, const std::vector<bool>& keep, std::uint64_t shift) {
  Bytes kept;
  Reader reader(records);
  for (const bool wanted : keep) {
    Reader old_body(reader.bytes(reader.varint()));
    if (!wanted) continue;
    Bytes body(old_body.bytes(1));
    Writer(body).varint(static_cast<std::int64_t>(old_body.varint() + shift));
    body += old_body.rest();
    Writer(kept).varint(std::ssize(body));
    kept += body;
  }
  return kept;
}

}  // namespace

std::optional<Timestamp> delete_horizon(Batch batch) {
  if ((batch.attributes() & delete_horizon_bit) == 0) return std::nullopt;
  return batch.base_timestamp();
}

Bytes filter_batch(Batch batch, const std::vector<bool>& keep,
                   std::optional<Timestamp> new_horizon) {
  const auto count = static_cast<std::int32_t>(std::ranges::count(keep, true));
  const Timestamp base = new_horizon.value_or(batch.base_timestamp());
  const auto shift = static_cast<std::uint64_t>(batch.base_timestamp()) - base;
  const Compression codec = batch.compression();
  const BytesView records = batch.bytes().substr(Batch::header_size);

  Bytes filtered(batch.bytes().substr(0, Batch::header_size));
  int attributes = batch.attributes() | (new_horizon ? delete_horizon_bit : 0);
  if (count == 0) {
    attributes &= ~Batch::compression_bits;
  } else if (codec == Compression::none) {
    filtered += kept_records(records, keep, shift);
  } else {
    filtered += compress(codec, kept_records(decompress(codec, records).value(), keep, shift));
  }
  store_big_endian(&filtered[Batch::length_at],
                   static_cast<std::int32_t>(filtered.size() - Batch::leader_epoch_at));
  store_big_endian(&filtered[Batch::attributes_at], static_cast<std::int16_t>(attributes));
  store_big_endian(&filtered[Batch::base_timestamp_at], base);
  store_big_endian(&filtered[Batch::record_count_at], count);
  update_checksum(filtered);
  return filtered;
}

}  // namespace minikafka
