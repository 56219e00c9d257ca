// All that a job knows after a crash. It commits no offsets to Kafka: they are in here, in one file
// with the sink's handle, so that the two cannot disagree.
#pragma once

#include "common/events/wording.h"
#include "common/runtime/disk.h"

namespace minikafka {

struct Checkpoint {
  // The latest, or number 0 if there is none.
  [[nodiscard]] static Checkpoint load(const Disk& disk);
  void store(Disk& disk) const;

  std::int64_t number = 0;
  std::string sink_handle;
  std::vector<PartitionPosition> sources;
};

}  // namespace minikafka
