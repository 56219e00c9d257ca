// Only a leader knows its high watermark. While it is down or paused, what it said last still shows
// which records are committed for certain.
#pragma once

#include "scenarios/engine/ledger/observer.h"

namespace minikafka::page {

class Watermarks {
 public:
  struct Answer {
    BrokerBelief belief;  // Empty if no leader has ever answered.
    bool is_current = false;
  };

  explicit Watermarks(Observer& observer) : observer_(observer) {}

  [[nodiscard]] Answer ask(const TopicPartition& partition) {
    const std::optional<BrokerBelief> belief = observer_.ask_leader(partition);
    const TopicState* topic = observer_.stage().decisions().topic(partition.topic);
    if (topic == nullptr) return {};
    BrokerBelief& last = last_[{topic->id, partition.index}];
    if (belief) last = *belief;
    return {last, belief.has_value()};
  }

 private:
  Observer& observer_;
  std::map<std::pair<Uuid, std::int32_t>, BrokerBelief> last_;
};

}  // namespace minikafka::page
