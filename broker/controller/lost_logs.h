// lost_logs.h: does a returning broker still have what the controller thinks it has?
//
// Kafka's controller asks only whether a broker shut down cleanly. If someone has removed a folder
// since, the broker is trusted all the same, is elected with an empty log, and its followers cut
// theirs to match. Here a broker lists its logs when it registers, and the controller checks.
//
// Invariant: a replica that has lost its log is not elected while another may have more.
// In Kafka:  nothing does this. KIP-966 proposes to compare logs, as "unclean recovery".
#pragma once

#include "broker/base/cluster_metadata.h"
#include "common/protocol/controller.h"

namespace minikafka {

// It is the controller that has lost something if a log knows of more than it does.
[[nodiscard]] inline bool is_accounted_for(const LogReport& log, const ClusterMetadata& cluster) {
  if (log.condition == LogReport::Condition::gone) return true;
  if (!cluster.has_heard_of(log.partition.topic, log.topic_id)) return false;
  const TopicState* topic = cluster.topic(log.partition.topic);
  if (topic == nullptr || topic->id != log.topic_id) return true;
  const PartitionState* partition = cluster.partition(log.partition);
  return partition != nullptr && log.last.epoch <= partition->leader_epoch;
}

enum class Loss : std::uint8_t {
  none,
  partial,   // A crash has cut it below the watermark that the broker had saved.
  possible,  // There is no log, but a crash may have come before it was made.
  certain,   // The log was there, and has been removed.
};

// `log` is null if the broker found no trace of the partition. `new_folder` says that it has none
// of its earlier files at all.
[[nodiscard]] inline Loss find_loss(const PartitionState& partition, BrokerId broker,
                                    const LogReport* log, bool new_folder) {
  using enum LogReport::Condition;
  if (new_folder || (log != nullptr && log->condition == gone)) return Loss::certain;
  if (log != nullptr) return log->condition == cut_short ? Loss::partial : Loss::none;
  const bool is_counted_on = contains(partition.isr, broker) || contains(partition.elr, broker) ||
                             partition.last_known_leader == broker;
  return is_counted_on ? Loss::possible : Loss::none;
}

// Going on would then mean serving an empty partition as if it had never held anything.
[[nodiscard]] inline bool had_the_last_copy(const PartitionState& partition, BrokerId broker) {
  return std::ranges::all_of(without(partition.replicas, broker),
                             [&](BrokerId other) { return partition.has_lost_log(other); });
}

[[nodiscard]] inline PartitionState with_loss(PartitionState partition, BrokerId broker,
                                              Loss loss) {
  // A log that is only shorter may still be the best there is, and an unclean election may take it.
  if (loss != Loss::partial && !partition.has_lost_log(broker)) {
    partition.lost_log = partition.lost_log.value_or(BrokerIds{});
    partition.lost_log->push_back(broker);
  }
  std::erase(partition.isr, broker);
  std::erase(partition.elr, broker);
  if (partition.last_known_leader == broker) partition.last_known_leader = {};
  return partition;
}

}  // namespace minikafka
