// aborted_filter.h: which batches does a read_committed consumer pass over?
//
// An abort removes nothing from the log. The broker sends aborted records like any others, with a
// list that says where each aborted transaction began, and the consumer does the hiding.
//
// Invariant: a producer's batches are hidden from a listed first offset to its next marker.
// In Kafka:  CompletedFetch.
// Lesson:    atomic-write.
#pragma once

#include <set>

#include "common/protocol/fetch.h"
#include "common/records/batch.h"

namespace minikafka {

class AbortedFilter {
 public:
  using Aborted = FetchResponse::AbortedTransaction;

  explicit AbortedFilter(std::vector<Aborted> aborted);

  // Ask about each batch of the response, in order.
  [[nodiscard]] bool hides(Batch batch);

 private:
  std::vector<Aborted> ahead_;  // The nearest is last.
  std::set<ProducerId> aborting_;
};

}  // namespace minikafka
