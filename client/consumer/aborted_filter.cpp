// The rule that aborted_filter.h explains.
#include "client/consumer/aborted_filter.h"

namespace minikafka {

AbortedFilter::AbortedFilter(std::vector<Aborted> aborted) : ahead_(std::move(aborted)) {
  std::ranges::sort(ahead_, std::greater(), &Aborted::first_offset);
}

bool AbortedFilter::hides(Batch batch) {
  for (; !ahead_.empty() && ahead_.back().first_offset <= batch.last_offset(); ahead_.pop_back()) {
    aborting_.insert(ahead_.back().producer_id);
  }
  // A producer has one transaction at a time, so its next marker is the one that aborted it.
  if (batch.is_control()) aborting_.erase(batch.producer_id());
  return batch.is_transactional() && aborting_.contains(batch.producer_id());
}

}  // namespace minikafka
