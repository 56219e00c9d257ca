// The last records of one replica's log, read from its files. However long the log is and however
// fast it grows, a look costs about the same: the offset index says where to start.
#pragma once

#include "common/runtime/disk.h"
#include "scenarios/engine/verdict/record_list.h"

namespace minikafka::page {

struct LogTail {
  Offset end{0};
  std::vector<ListedRecord> records;  // With the markers.
};

[[nodiscard]] LogTail read_tail(const Disk& disk, const TopicPartition& partition,
                                std::size_t most);

}  // namespace minikafka::page
