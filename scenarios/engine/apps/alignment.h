// alignment.h: which records belong to a checkpoint?
//
// Each source puts a barrier into its stream at the offset that the checkpoint will store. The
// barriers reach the sink at different times.
//
//   source 0    C  |  A  -->          A and B belong to this checkpoint. C may arrive before B,
//   source 1       |  B  -->  sink    but after a crash it will be read again, so it must wait.
//
// Invariant: when the last barrier arrives, the sink has had every record that was ahead of a
//            barrier, and none that was behind one.
// In Flink:  SingleCheckpointBarrierHandler.
// Lesson:    checkpoint-sink.
#pragma once

#include <utility>

#include "minikafka/types.h"

namespace minikafka {

class Alignment {
 public:
  explicit Alignment(std::size_t sources) : sources_(sources) {}

  // Whether the record may go on to the sink. If not, it is kept for release().
  [[nodiscard]] bool admit(const ConsumerRecord& record) {
    if (!arrived_.contains(record.partition)) return true;
    held_.push_back(record);
    return false;
  }

  // Returns how many barriers are still missing.
  [[nodiscard]] std::size_t barrier_from(const TopicPartition& source) {
    arrived_.insert(source);
    return sources_ - arrived_.size();
  }

  // For when the sink is ready for the next checkpoint's records.
  [[nodiscard]] std::vector<ConsumerRecord> release() {
    arrived_.clear();
    return std::exchange(held_, {});
  }

 private:
  std::size_t sources_;
  std::set<TopicPartition> arrived_;
  std::vector<ConsumerRecord> held_;
};

}  // namespace minikafka
