// Which record sits at which offset on each broker, as far as its events have shown. With it a
// narration can say "commits B" where the event knows only an offset.
#pragma once

#include "broker/replication/partition_events.h"
#include "scenarios/engine/narration/focus.h"
#include "scenarios/engine/narration/step.h"

namespace minikafka {

class LogMemory {
 public:
  void learn(const Event& event);

  // Empty unless all are known. Only recent records are.
  [[nodiscard]] Labels between(const NodeName& broker, const TopicPartition& partition, Offset from,
                               Offset to) const;
  // The records that an event concerns.
  [[nodiscard]] Labels records_in(const Event& event) const;
  // The event in words, with its records named.
  [[nodiscard]] Step step_of(const Event& event, Duration time, const Focus& focus) const;
  // Whether some leader has committed the last record in this log.
  [[nodiscard]] bool was_committed(const NodeName& broker, const TopicPartition& partition);
  // Notes a commit. False if an earlier leader had committed the same records.
  bool commit(const NodeName& broker, const WatermarkMoved& moved);

 private:
  using Records = std::map<Offset, std::string>;

  static void put(Records& records, Offset offset, std::string_view label);

  std::map<std::pair<NodeName, TopicPartition>, Records> logs_;
  std::map<TopicPartition, Records> committed_;
};

}  // namespace minikafka
