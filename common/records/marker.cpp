#include "common/records/marker.h"

#include "common/records/record.h"

namespace minikafka {

Bytes marker_batch(const Marker& marker, Timestamp timestamp) {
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

std::optional<Marker> read_marker(Batch batch) {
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
