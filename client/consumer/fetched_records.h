// One partition's part of a fetch response, opened a batch at a time as the application polls.
#pragma once

#include <deque>

#include "client/consumer/aborted_filter.h"
#include "common/events/event.h"
#include "minikafka/types.h"

namespace minikafka {

// A place in a partition, with the leader epoch of the batch before it. A leader that has no such
// batch can then tell the consumer where their histories part.
struct Position {
  Offset offset;
  LeaderEpoch epoch;
};

class FetchedRecords {
 public:
  FetchedRecords(TopicPartition partition, FetchResponse::Partition answer);

  [[nodiscard]] bool spent() const;
  // Appends records until `out` has `limit`, and moves the position past them and past what is not
  // for the application. Returns false, with the position before it, at a damaged batch.
  [[nodiscard]] bool take(Position& position, std::size_t limit, std::vector<ConsumerRecord>& out,
                          Events& events);

 private:
  [[nodiscard]] std::optional<Batch> next_batch() const;
  [[nodiscard]] bool open(Batch batch, Offset from, Events& events);

  TopicPartition partition_;
  Bytes bytes_;
  std::size_t opened_bytes_ = 0;
  AbortedFilter aborted_;
  std::deque<ConsumerRecord> records_;  // What is left of the batch that was opened last.
  Position after_batch_;
};

}  // namespace minikafka
