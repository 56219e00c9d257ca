#include "common/records/record.h"

#include <bit>

namespace minikafka {
namespace {

std::int64_t varint_size(std::int64_t value) {
  return (static_cast<std::int64_t>(std::bit_width(zigzag(value) | 1)) + 6) / 7;
}

std::int64_t nullable_size(NullableBytes bytes) {
  return bytes ? varint_size(std::ssize(*bytes)) + std::ssize(*bytes) : varint_size(-1);
}

void put_nullable(Writer& writer, NullableBytes bytes) {
  writer.varint(bytes ? std::ssize(*bytes) : -1);
  if (bytes) writer.bytes(*bytes);
}

NullableBytes take_nullable(Reader& reader) {
  const std::int64_t size = reader.varint();
  if (size < 0) return std::nullopt;
  return reader.bytes(size);
}

// A peer chooses both numbers, so their sum must be allowed to wrap.
std::int64_t wrapping_sum(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}

constexpr std::int64_t max_headers_per_record = 100'000;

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

RecordReader::RecordReader(Batch batch)
    : batch_(batch),
      reader_(batch.bytes().substr(Batch::header_size)),
      left_(batch.record_count()) {
  if (batch.compression() == Compression::none) return;
  std::optional<Bytes> plain = decompress(batch.compression(), reader_.rest());
  if (!plain) {
    reader_.fail();
    return;
  }
  decompressed_ = std::move(*plain);
  reader_ = Reader(decompressed_);
}

const RecordView* RecordReader::next() {
  if (left_ <= 0 || !reader_.ok()) return nullptr;
  Reader body(reader_.bytes(reader_.varint()));
  body.bytes(1);  // No record attribute has been given a meaning.
  record_.timestamp = wrapping_sum(batch_.base_timestamp(), body.varint());
  if (batch_.has_log_append_time()) record_.timestamp = batch_.max_timestamp();
  record_.offset = batch_.base_offset() + static_cast<std::int32_t>(body.varint());
  record_.key = take_nullable(body);
  record_.value = take_nullable(body);

  record_.headers.clear();
  std::int64_t headers = body.varint();
  if (headers < 0 || headers > max_headers_per_record) body.fail();
  for (; headers > 0 && body.ok(); --headers) {
    const BytesView key = body.bytes(body.varint());
    record_.headers.push_back({key, take_nullable(body)});
  }

  if (!body.ok() || !body.rest().empty()) {
    reader_.fail();
    return nullptr;
  }
  --left_;
  return &record_;
}

BatchBuilder::BatchBuilder(std::size_t expected_size, Bytes used) : bytes_(std::move(used)) {
  bytes_.clear();
  bytes_.reserve(expected_size);
  bytes_.resize(Batch::header_size);
}

std::int64_t BatchBuilder::timestamp_delta(const RecordView& record) const {
  return count_ == 0 ? 0 : record.timestamp - base_timestamp_;
}

std::int64_t BatchBuilder::body_size(const RecordView& record) const {
  std::int64_t size = 1 + varint_size(timestamp_delta(record)) + varint_size(count_) +
                      nullable_size(record.key) + nullable_size(record.value) +
                      varint_size(std::ssize(record.headers));
  for (const HeaderView& header : record.headers) {
    size += nullable_size(header.key) + nullable_size(header.value);
  }
  return size;
}

std::size_t BatchBuilder::size_of(const RecordView& record) const {
  const std::int64_t body = body_size(record);
  return varint_size(body) + body;
}

void BatchBuilder::add(const RecordView& record) {
  Writer writer(bytes_);
  writer.varint(body_size(record));
  writer.integer(std::int8_t{0});
  writer.varint(timestamp_delta(record));
  writer.varint(count_);
  put_nullable(writer, record.key);
  put_nullable(writer, record.value);
  writer.varint(std::ssize(record.headers));
  for (const HeaderView& header : record.headers) {
    put_nullable(writer, header.key);
    put_nullable(writer, header.value);
  }
  if (count_++ == 0) base_timestamp_ = record.timestamp;
  max_timestamp_ = std::max(max_timestamp_, record.timestamp);
}

Bytes BatchBuilder::finish(Compression compression, const ProducerStamp& producer) {
  Bytes batch = std::move(bytes_);
  if (compression != Compression::none) {
    const Bytes packed = compress(compression, BytesView(batch).substr(Batch::header_size));
    batch.replace(Batch::header_size, Bytes::npos, packed);
  }
  stamp_leader(batch, Offset(0), LeaderEpoch{});
  store_big_endian(&batch[Batch::length_at],
                   static_cast<std::int32_t>(batch.size() - Batch::leader_epoch_at));
  store_big_endian(&batch[Batch::magic_at], Batch::current_magic);
  store_big_endian(&batch[Batch::attributes_at], static_cast<std::int16_t>(compression));
  store_big_endian(&batch[Batch::last_offset_delta_at], count_ - 1);
  store_big_endian(&batch[Batch::base_timestamp_at], base_timestamp_);
  store_big_endian(&batch[Batch::max_timestamp_at], max_timestamp_);
  store_big_endian(&batch[Batch::record_count_at], count_);
  stamp_producer(batch, producer);
  return batch;
}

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
