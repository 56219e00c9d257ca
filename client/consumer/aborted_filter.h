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

  explicit AbortedFilter(std::vector<Aborted> aborted) : ahead_(std::move(aborted)) {
    std::ranges::sort(ahead_, std::greater(), &Aborted::first_offset);
  }

  // Ask about each batch of the response, in order.
  [[nodiscard]] bool hides(Batch batch) {
    for (; !ahead_.empty() && ahead_.back().first_offset <= batch.last_offset();
         ahead_.pop_back()) {
      aborting_.insert(ahead_.back().producer_id);
    }
    // A producer has one transaction at a time, so its next marker is the one that aborted it.
    if (batch.is_control()) aborting_.erase(batch.producer_id());
    return batch.is_transactional() && aborting_.contains(batch.producer_id());
  }

 private:
  std::vector<Aborted> ahead_;  // The nearest is last.
  std::set<ProducerId> aborting_;
};

}  // namespace minikafka
