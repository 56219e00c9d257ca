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
#include "common/records/batch.h"

namespace minikafka {

struct Marker {
  ProducerId producer_id;
  ProducerEpoch producer_epoch;
  bool commit = false;
  CoordinatorEpoch coordinator_epoch;

  bool operator==(const Marker&) const = default;
};

[[nodiscard]] Bytes marker_batch(const Marker& marker, Timestamp timestamp);
// Nothing if the batch is not a marker, or if compaction has emptied it.
[[nodiscard]] std::optional<Marker> read_marker(Batch batch);

}  // namespace minikafka
