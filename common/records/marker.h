// marker.h: the record that ends a transaction in one partition.
//
// A transaction's records are appended as they come, before anyone knows its outcome. The outcome
// follows later as a marker: a control batch of one record, which takes an offset like any other
// and which consumers never hand to the application.
//
//   key    version 0 (2 bytes), 0 for abort or 1 for commit (2 bytes)
//   value  version 0 (2 bytes), the coordinator's epoch (4 bytes)
//
// In Kafka: EndTransactionMarker, ControlRecordType.
#pragma once

#include "common/protocol/coordination.h"
#include "common/records/record.h"

namespace minikafka {

struct Marker {
  ProducerId producer_id;
  ProducerEpoch producer_epoch;
  bool commit = false;
  CoordinatorEpoch coordinator_epoch;

  bool operator==(const Marker&) const = default;
};

[[nodiscard]] inline Bytes marker_batch(const Marker& marker, Timestamp timestamp) {
  Bytes key(4, '\0');
  store_big_endian(&key[2], static_cast<std::int16_t>(marker.commit));
  Bytes value(6, '\0');
  store_big_endian(&value[2], marker.coordinator_epoch.value);

  BatchBuilder builder;
  builder.add({key, value, timestamp});
  Bytes batch = builder.finish(Compression::none, {marker.producer_id, marker.producer_epoch});
  store_big_endian(&batch[Batch::attributes_at],
                   static_cast<std::int16_t>(Batch::transactional_bit | Batch::control_bit));
  update_checksum(batch);
  return batch;
}

// Nothing if the batch is not a marker, or if compaction has emptied it.
[[nodiscard]] inline std::optional<Marker> read_marker(Batch batch) {
  if (!batch.is_control()) return std::nullopt;
  RecordReader records(batch);
  const RecordView* record = records.next();
  if (record == nullptr) return std::nullopt;
  const BytesView key = record->key.value_or("");
  const BytesView value = record->value.value_or("");
  if (key.size() < 4 || value.size() < 6) return std::nullopt;
  const auto type = load_big_endian<std::int16_t>(&key[2]);
  if (type != 0 && type != 1) return std::nullopt;
  return Marker{batch.producer_id(), batch.producer_epoch(), type == 1,
                CoordinatorEpoch(load_big_endian<std::int32_t>(&value[2]))};
}

}  // namespace minikafka
