#include "scenarios/views/story/cluster_watcher.h"

#include "broker/controller/controller_events.h"
#include "broker/partition/partition_events.h"
#include "client/producer/producer_events.h"

namespace minikafka {
namespace {

// A record that retention or compaction has removed leaves a gap, and a gap contradicts nothing.
bool contradicts(const ReplicaLog& log, const Acknowledged& told) {
  if (told.offset >= log.end() || log.has_marker_at(told.offset)) return true;
  const ListedRecord* record = log.data().at(told.offset);
  return record != nullptr && record->label != told.label;
}

}  // namespace

void ClusterWatcher::hear(const Entry& entry) {
  ++entries_;
  const Line* line = entry.as<Line>();
  if (line != nullptr && line->as<action::NodeFault>() != nullptr) checked_ = 0;
  const Event* event = entry.as<Event>();
  if (event == nullptr || event->body->partition() == nullptr) return;

  if (const auto* created = event->as<PartitionCreated>()) {
    decided_[created->partition] = observer_.decided(created->partition).value_or(PartitionState{});
  } else if (const auto* elected = event->as<LeaderElected>()) {
    decided_[elected->partition].leader = elected->leader;
    decided_[elected->partition].leader_epoch = elected->epoch;
  } else if (const auto* changed = event->as<IsrChanged>()) {
    decided_[changed->partition].isr = changed->isr;
    decided_[changed->partition].elr = changed->elr;
  }
  if (event->is<LeaderElected, Truncated>()) checked_ = 0;
  if (const BrokerId broker = broker_named(event->node); broker.known()) {
    ask_leader(broker, *event->body->partition());
  }
  const auto* acked = event->as<BatchAcked>();
  if (acked == nullptr || !acked->base_offset.known()) return;
  Offset offset = acked->base_offset;
  for (std::string& label : event->body->records()) {
    acknowledged_.push_back(std::make_shared<Acknowledged>(
        Acknowledged{event->node, acked->partition, offset, std::move(label)}));
    offset = offset + 1;
  }
}

// It is asked at each of its events, since it may be down by the time of the next picture.
void ClusterWatcher::ask_leader(BrokerId broker, const TopicPartition& partition) {
  const std::optional<BrokerBelief> belief = stage_.ask(broker, partition);
  if (!belief || belief->leader != broker || !belief->high_watermark.known()) return;
  BrokerBelief& latest = latest_leaders_[partition];
  if (belief->leader_epoch >= latest.leader_epoch) latest = *belief;
}

Moment ClusterWatcher::look() {
  Moment moment{entries_ - 1, observer_.snapshot()};
  for (Snapshot::Partition& partition : moment.cluster.partitions) {
    if (decided_.contains(partition.name)) partition.decided = decided_[partition.name];
    partition.high_watermark = latest_leaders_[partition.name].high_watermark;
    partition.last_stable_offset = latest_leaders_[partition.name].last_stable_offset;
    // A broker learns of all elections at once, and then acts on them one by one.
    for (Snapshot::Replica& replica : partition.replicas) {
      const std::optional<BrokerBelief> belief = stage_.ask(replica.broker, partition.name);
      replica.thinks_it_leads = belief && belief->high_watermark.known();
    }
  }
  find_missing(moment.cluster);
  moment.missing = missing_;
  return moment;
}

void ClusterWatcher::find_missing(const Snapshot& cluster) {
  std::map<TopicPartition, std::vector<const ReplicaLog*>> witnesses;
  for (const Snapshot::Partition& partition : cluster.partitions) {
    const BrokerId leader = partition.decided.leader;
    const bool led = leader.known() && stage_.state(node_name(leader)) != NodeState::down;
    for (const BrokerId broker : led ? BrokerIds{leader} : partition.decided.replicas) {
      witnesses[partition.name].push_back(&observer_.log(partition.name, broker));
    }
  }
  const auto is_there = [&](const auto& told) {
    return !std::ranges::all_of(witnesses[told->partition],
                                [&](const ReplicaLog* log) { return contradicts(*log, *told); });
  };
  if (checked_ == 0) missing_.clear();
  std::erase_if(missing_, is_there);
  for (; checked_ < acknowledged_.size(); ++checked_) {
    if (!is_there(acknowledged_[checked_])) missing_.push_back(acknowledged_[checked_]);
  }
}

}  // namespace minikafka
