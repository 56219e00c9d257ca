// lost_logs.h: does a returning broker still have what the controller thinks it has?
//
// Kafka's controller asks only whether a broker shut down cleanly. If someone has removed a folder
// since, or put back an older copy, the broker is trusted all the same, is elected, and its
// followers cut their logs to match. Here a broker lists its logs when it registers
// (checkpoints.h), and the controller checks.
//
// Invariant: a replica that has lost its log is not elected while another may have more.
// In Kafka:  nothing does this. KIP-966 proposes to compare logs, as "unclean recovery".
#pragma once

#include "broker/base/cluster_metadata.h"
#include "broker/controller/history_check.h"
#include "common/protocol/controller.h"

namespace minikafka {

// It is the controller that has lost something if a log knows of more than it does.
[[nodiscard]] inline bool is_accounted_for(const LogReport& log, const ClusterMetadata& cluster) {
  if (log.condition == LogReport::Condition::gone) return true;
  if (!cluster.has_heard_of(log.partition.topic, log.topic_id)) return false;
  const TopicState* topic = cluster.topic(log.partition.topic);
  if (topic == nullptr || topic->id != log.topic_id) return true;
  const PartitionState* partition = cluster.partition(log.partition);
  if (partition == nullptr) return false;
  // An only replica has no other to disagree with. Its next epoch just has to be higher.
  return log.last.epoch <= partition->leader_epoch || partition->replicas.size() == 1;
}

constexpr std::int32_t producer_id_block_size = 1000;

// An id that is given a second time makes new records look like retries. A follower can hold one
// without having heard of its block. A client can also make one up, as high as it likes.
[[nodiscard]] inline ProducerId next_unused_producer_id(const std::vector<LogReport>& logs,
                                                        ProducerId next) {
  for (const LogReport& log : logs) {
    const ProducerId used = log.highest_producer_id;
    if (used >= next && used < ProducerId(INT64_MAX / 2)) next = used + producer_id_block_size;
  }
  return next;
}

// The files of an older copy all agree with each other. But they know less of the controller's log
// than the broker has confirmed, or have the mark of a shutdown after which the broker ran again.
[[nodiscard]] inline bool is_older_folder(const RegisterBrokerRequest& request,
                                          const BrokerRegistration* known) {
  if (known == nullptr || !known->confirmed_end) return false;
  const BrokerEpoch mark = request.clean_shutdown_epoch;
  if (mark == known->epoch) return false;
  const Offset copy_end = history_end(request.history.bytes);
  if (copy_end > Offset(0)) return copy_end < *known->confirmed_end;
  return mark.known() && mark < known->epoch && known->confirmed_end->value > known->epoch.value;
}

enum class Loss : std::uint8_t {
  none,
  partial,   // After a crash, it ends below a watermark that some replica had saved.
  possible,  // There is no log, but a crash may have come before it was made.
  certain,   // The log was there, and has been removed or replaced by an older copy.
};

[[nodiscard]] inline bool is_counted_on(const PartitionState& partition, BrokerId broker) {
  return contains(partition.isr, broker) || contains(partition.elr, broker) ||
         partition.last_known_leader == broker;
}

// `log` is null if the broker found no trace of the partition. `other_folder` says that the
// broker's whole folder is a new one, or an older copy. `committed` is what other replicas have
// saved as the high watermark, if the controller has heard of that.
[[nodiscard]] inline Loss find_loss(const PartitionState& partition, BrokerId broker,
                                    const LogReport* log, bool other_folder,
                                    Offset committed = {}) {
  using enum LogReport::Condition;
  if (other_folder) return Loss::certain;
  if (log == nullptr) return is_counted_on(partition, broker) ? Loss::possible : Loss::none;
  if (log->condition == gone || log->condition == older) return Loss::certain;
  const bool is_behind = is_counted_on(partition, broker) && log->last.end_offset < committed;
  return log->condition == cut_short || is_behind ? Loss::partial : Loss::none;
}

// Going on would then mean serving the partition as if it had never held the lost records.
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
