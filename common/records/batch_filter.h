// Takes records out of a batch, for compaction. In Kafka: MemoryRecords.filterTo.
#pragma once

#include "common/records/batch.h"

namespace minikafka {

// When a batch's tombstones, or a spent marker, may be removed. The first compaction stores it in
// place of the base timestamp, and sets a bit of the attributes (KIP-534).
[[nodiscard]] std::optional<Timestamp> delete_horizon(Batch batch);

// The batch with only the records whose flag is set. They keep their offsets and timestamps, and
// the header still covers the same offsets and sequences, even if no record is left.
[[nodiscard]] Bytes filter_batch(Batch batch, const std::vector<bool>& keep,
                                 std::optional<Timestamp> new_horizon = {});

}  // namespace minikafka
