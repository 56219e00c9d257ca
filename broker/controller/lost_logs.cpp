// The rule that lost_logs.h explains.
#include "broker/controller/lost_logs.h"

namespace minikafka {

bool is_accounted_for(const LogReport& log, const ClusterMetadata& cluster) {
  if (log.condition == LogReport::Condition::gone) return true;
  if (!cluster.has_heard_of(log.partition.topic, log.topic_id)) return false;
  const TopicState* topic = cluster.topic(log.partition.topic);
  if (topic == nullptr || topic->id != log.topic_id) return true;
  const PartitionState* partition = cluster.partition(log.partition);
  if (partition == nullptr) return false;
  // An only replica has no other to disagree with. Its next epoch just has to be higher.
  return log.last.epoch <= partition->leader_epoch || partition->replicas.size() == 1;
}

// An id that is given a second time makes new records look like retries. A follower can hold one
// without having heard of its block. A client can also make one up, as high as it likes.
ProducerId next_unused_producer_id(const std::vector<LogReport>& logs, ProducerId next) {
  for (const LogReport& log : logs) {
    const ProducerId used = log.highest_producer_id;
    if (used >= next && used < ProducerId(INT64_MAX / 2)) next = used + producer_id_block_size;
  }
  return next;
}

// The files of an older copy all agree with each other. But they know less of the controller's log
// than the broker has confirmed, or have the mark of a shutdown after which the broker ran again.
bool is_older_folder(const RegisterBrokerRequest& request, const BrokerRegistration* known) {
  if (known == nullptr || !known->confirmed_end) return false;
  const BrokerEpoch mark = request.clean_shutdown_epoch;
  if (mark == known->epoch) return false;
  const Offset copy_end = history_end(request.history.bytes);
  if (copy_end > Offset(0)) return copy_end < *known->confirmed_end;
  return mark.known() && mark < known->epoch && known->confirmed_end->value > known->epoch.value;
}

bool is_counted_on(const PartitionState& partition, BrokerId broker) {
  return contains(partition.isr, broker) || contains(partition.elr, broker) ||
         partition.last_known_leader == broker;
}

Loss find_loss(const PartitionState& partition, BrokerId broker, const LogReport* log,
               bool other_folder, Offset committed) {
  using enum LogReport::Condition;
  if (other_folder) return Loss::certain;
  if (log == nullptr) return is_counted_on(partition, broker) ? Loss::possible : Loss::none;
  if (log->condition == gone || log->condition == older) return Loss::certain;
  const bool is_behind = is_counted_on(partition, broker) && log->last.end_offset < committed;
  return log->condition == cut_short || is_behind ? Loss::partial : Loss::none;
}

bool had_the_last_copy(const PartitionState& partition, BrokerId broker) {
  return std::ranges::all_of(without(partition.replicas, broker),
                             [&](BrokerId other) { return partition.has_lost_log(other); });
}

PartitionState with_loss(PartitionState partition, BrokerId broker, Loss loss) {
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
