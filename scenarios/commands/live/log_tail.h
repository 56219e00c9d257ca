// The last records of one replica's log, read from its files. However long the log is and however
// fast it grows, this costs about the same: the offset index says where to start.
#pragma once

#include "scenarios/engine/ledger/replica_log.h"

namespace minikafka::page {

struct LogTail {
  Offset end{0};
  std::vector<ListedRecord> records;  // With the markers.
};

// Long keys and values are cut, except those of the record at `whole`.
[[nodiscard]] LogTail read_tail(const Disk& disk, const TopicPartition& partition, std::size_t most,
                                Offset whole = {});

}  // namespace minikafka::page
