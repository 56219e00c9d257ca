// The records inside a batch. Each is a series of varints and bytes:
//
//   length, attributes, timestamp delta, offset delta, key, value, header count, headers
//
// A length of -1 is a null, which is not the same as empty. A record has no offset or sequence of
// its own, only its distance from the batch's first. So a leader can place a batch in its log by
// changing the header alone, even if the records are compressed.
//
// In Kafka: DefaultRecord.
#pragma once

#include "common/records/batch.h"

namespace minikafka {

using NullableBytes = std::optional<BytesView>;

struct HeaderView {
  BytesView key;
  NullableBytes value;
};

struct RecordView {
  NullableBytes key;
  NullableBytes value;
  Timestamp timestamp = -1;
  std::vector<HeaderView> headers;
  Offset offset;  // Set by a RecordReader; a BatchBuilder numbers records itself.
};

// Opens a batch, decompressing it if need be, and steps through its records.
class RecordReader {
 public:
  explicit RecordReader(Batch batch);
  RecordReader(const RecordReader&) = delete;
  RecordReader& operator=(const RecordReader&) = delete;

  // Before the first record: whether the batch could be decompressed.
  [[nodiscard]] bool opened() const { return reader_.ok(); }
  // Null at the end, or at a malformed record. The record lasts until the next call.
  [[nodiscard]] const RecordView* next();
  // After the end: whether the batch held exactly the records that its header counts.
  [[nodiscard]] bool ok() const { return reader_.ok() && left_ == 0 && reader_.rest().empty(); }

 private:
  Batch batch_;
  Bytes decompressed_;
  Reader reader_;
  std::int32_t left_;
  RecordView record_;
};

class BatchBuilder {
 public:
  // It builds in the memory of `used`, if that is large enough.
  explicit BatchBuilder(std::size_t expected_size = 0, Bytes used = {});

  void add(const RecordView& record);
  // How large the batch is before compression, and how much this record would add.
  [[nodiscard]] std::size_t size() const { return bytes_.size(); }
  [[nodiscard]] std::size_t size_of(const RecordView& record) const;
  [[nodiscard]] std::int32_t record_count() const { return count_; }

  // The finished batch, at offset 0. The builder cannot be used again.
  [[nodiscard]] Bytes finish(Compression compression = Compression::none,
                             const ProducerStamp& producer = {});

 private:
  [[nodiscard]] std::int64_t timestamp_delta(const RecordView& record) const;
  [[nodiscard]] std::int64_t body_size(const RecordView& record) const;

  Bytes bytes_;
  std::int32_t count_ = 0;
  Timestamp base_timestamp_ = -1;
  Timestamp max_timestamp_ = -1;
};

// Compaction takes records out of a batch. In Kafka: MemoryRecords.filterTo.

// When a batch's tombstones, or a marker whose records are gone, may be removed. The first
// compaction stores it in place of the base timestamp, and sets a bit of the attributes (KIP-534).
[[nodiscard]] std::optional<Timestamp> delete_horizon(Batch batch);

// The batch with only the records whose flag is set. They keep their offsets and timestamps, and
// the header still covers the same offsets and sequences, even if no record is left.
[[nodiscard]] Bytes filter_batch(Batch batch, const std::vector<bool>& keep,
                                 std::optional<Timestamp> new_horizon = {});

}  // namespace minikafka
