// cluster_watcher.h: the simulated cluster as it is at one entry of its story.
//
// A node may make several changes in one piece of work: it appends a marker, moves the watermark,
// and answers. A picture taken after all that would be ahead of its caption. So the watcher looks
// at the very moment of an event, which only the simulator allows.
//
//   the logs                            from the brokers' files
//   the watermark, last stable offset   from the broker that has led in the highest epoch so far
//   leader, ISR and ELR                 from the controller's events, which give one by one what
//                                       its log gets in one write
//
// Invariant: no value is worked out here. Each is one that a node has, or had when it last ran.
#pragma once

#include "scenarios/engine/runner/story.h"

namespace minikafka {

// A producer was told that this record is at this offset.
struct Acknowledged {
  NodeName producer;
  TopicPartition partition;
  Offset offset;
  std::string label;
};
using Acknowledgements = std::vector<std::shared_ptr<const Acknowledged>>;

struct Moment {
  std::size_t entry = 0;  // The last entry of the story that has had its effect.
  Snapshot cluster;
  // Those that the leader's log contradicts. While it is down, those that every replica's does.
  Acknowledgements missing;
};

class ClusterWatcher {
 public:
  explicit ClusterWatcher(Observer& observer) : stage_(observer.stage()), observer_(observer) {}

  // Takes each entry of a story as it is added.
  void hear(const Entry& entry);
  [[nodiscard]] Moment look();

 private:
  void ask_leader(BrokerId broker, const TopicPartition& partition);
  void find_missing(const Snapshot& cluster);

  Stage& stage_;
  Observer& observer_;
  std::size_t entries_ = 0;
  std::map<TopicPartition, PartitionState> decided_;
  std::map<TopicPartition, BrokerBelief> latest_leaders_;
  Acknowledgements acknowledged_;
  std::size_t checked_ = 0;  // How many of those were looked for since a log could last lose any.
  Acknowledgements missing_;
};

}  // namespace minikafka
