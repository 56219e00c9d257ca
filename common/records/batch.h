// batch.h: the record batch, which is what Kafka sends, stores, copies and acknowledges.
//
// The producer builds a batch, the leader appends it, followers copy it and the consumer opens it,
// all in this one layout. A batch is in the log whole or not at all, so retries, duplicates and
// acks are all per batch. The header holds all that replication and the duplicate check need.
//
//   at                  size
//    0  base offset        8   set by the leader
//    8  length             4   of all that follows
//   12  leader epoch       4   set by the leader; shows where two logs differ
//   16  magic              1   always 2
//   17  CRC-32C            4   of all that follows, so the leader's two stamps do not disturb it
//   21  attributes         2   compression, timestamp type, transactional, control
//   23  last offset delta  4   gives the last offset, and the last sequence
//   27  base timestamp     8
//   35  max timestamp      8
//   43  producer id        8   these three make a retry recognisable;
//   51  producer epoch     2   they are -1 without idempotence
//   53  first sequence     4
//   57  record count       4
//   61  the records, perhaps compressed
//
// In Kafka: DefaultRecordBatch.
#pragma once

#include <optional>

#include "common/base/result.h"
#include "common/protocol/wire.h"
#include "common/records/compression.h"

namespace minikafka {

// Who wrote a batch, and where it stands among that producer's records for this partition.
struct ProducerStamp {
  ProducerId id;
  ProducerEpoch epoch;
  Sequence first_sequence;
  bool transactional = false;
};

// A view of one batch. Only bytes() and intact() need more than the header.
class Batch {
 public:
  static constexpr std::size_t header_size = 61;
  static constexpr std::int8_t current_magic = 2;

  // The positions of the header's fields.
  enum Field : std::uint8_t {
    base_offset_at = 0,
    length_at = 8,
    leader_epoch_at = 12,
    magic_at = 16,
    crc_at = 17,
    attributes_at = 21,
    last_offset_delta_at = 23,
    base_timestamp_at = 27,
    max_timestamp_at = 35,
    producer_id_at = 43,
    producer_epoch_at = 51,
    first_sequence_at = 53,
    record_count_at = 57,
  };
  enum Attribute : std::uint8_t {
    compression_bits = 0x07,
    log_append_time_bit = 0x08,
    transactional_bit = 0x10,
    control_bit = 0x20,
  };

  explicit Batch(BytesView bytes) : bytes_(bytes) {
    MK_ASSERT(bytes.size() >= header_size, "a batch has a whole header");
  }

  [[nodiscard]] BytesView bytes() const { return bytes_; }
  // The size that the header claims for the whole batch.
  [[nodiscard]] std::int64_t size() const {
    return std::int64_t{leader_epoch_at} + at<std::int32_t>(length_at);
  }
  [[nodiscard]] std::int8_t magic() const { return at<std::int8_t>(magic_at); }
  // Whether the magic and the checksum are right. This is how recovery finds a half-written batch.
  [[nodiscard]] bool intact() const;

  [[nodiscard]] Offset base_offset() const { return Offset(at<std::int64_t>(base_offset_at)); }
  [[nodiscard]] std::int32_t last_offset_delta() const {
    return at<std::int32_t>(last_offset_delta_at);
  }
  [[nodiscard]] Offset last_offset() const { return base_offset() + last_offset_delta(); }
  [[nodiscard]] Offset end_offset() const { return last_offset() + 1; }
  [[nodiscard]] LeaderEpoch leader_epoch() const {
    return LeaderEpoch(at<std::int32_t>(leader_epoch_at));
  }
  [[nodiscard]] std::int32_t record_count() const { return at<std::int32_t>(record_count_at); }
  [[nodiscard]] Timestamp base_timestamp() const { return at<Timestamp>(base_timestamp_at); }
  [[nodiscard]] Timestamp max_timestamp() const { return at<Timestamp>(max_timestamp_at); }

  [[nodiscard]] ProducerId producer_id() const {
    return ProducerId(at<std::int64_t>(producer_id_at));
  }
  [[nodiscard]] ProducerEpoch producer_epoch() const {
    return ProducerEpoch(at<std::int16_t>(producer_epoch_at));
  }
  [[nodiscard]] Sequence first_sequence() const {
    return Sequence(at<std::int32_t>(first_sequence_at));
  }
  [[nodiscard]] Sequence last_sequence() const {
    return first_sequence().known() ? advance(first_sequence(), last_offset_delta()) : Sequence{};
  }

  [[nodiscard]] Compression compression() const {
    return static_cast<Compression>(attributes() & compression_bits);
  }
  [[nodiscard]] bool has_log_append_time() const {
    return (attributes() & log_append_time_bit) != 0;
  }
  [[nodiscard]] bool is_transactional() const { return (attributes() & transactional_bit) != 0; }
  [[nodiscard]] bool is_control() const { return (attributes() & control_bit) != 0; }
  [[nodiscard]] std::int16_t attributes() const { return at<std::int16_t>(attributes_at); }

 private:
  template <class Integer>
  [[nodiscard]] Integer at(Field position) const {
    return load_big_endian<Integer>(bytes_.data() + position);
  }

  BytesView bytes_;
};

// Takes the first batch off `bytes`, unless it is cut short or its header makes no sense.
[[nodiscard]] std::optional<Batch> take_batch(BytesView& bytes);
// The whole batches at the start of `bytes`. A fetch response may end in a cut-off one.
[[nodiscard]] std::vector<Batch> split_batches(BytesView bytes);

// The leader's stamp is outside the checksum. The others are inside, and compute it again.
void stamp_leader(Bytes& batch, Offset base_offset, LeaderEpoch epoch);
void stamp_producer(Bytes& batch, const ProducerStamp& producer);
// With `by_broker`, that time stands for the time of every record in the batch.
void stamp_time(Bytes& batch, Timestamp max_timestamp, bool by_broker);
// Packs the records with another codec. They must be readable.
void recompress(Bytes& batch, Compression codec);
void update_checksum(Bytes& batch);

[[nodiscard]] std::uint32_t crc32c(BytesView bytes);

}  // namespace minikafka
