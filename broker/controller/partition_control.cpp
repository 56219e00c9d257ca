#include "broker/controller/partition_control.h"

#include "broker/controller/controller_events.h"
#include "broker/controller/eligible_replicas.h"
#include "broker/controller/isr_change.h"
#include "broker/replication/min_isr.h"

namespace minikafka {

PartitionControl::PartitionControl(Runtime runtime, const NodeConfig& config, MetadataLog& log)
    : events_(runtime.events),
      config_(config),
      log_(log),
      cluster_(log.state()),
      election_timer_(runtime.clock) {
  const std::chrono::seconds interval(
      config.settings.integer("leader.imbalance.check.interval.seconds"));
  election_timer_.repeat(interval, [this] { hold_periodic_elections(); });
}

PartitionState PartitionControl::revise(const TopicPartition& name, const Revision& revision,
                                        MetadataChange& change) {
  const PartitionState& before = *cluster_.partition(name);
  const TopicConfig topic(cluster_.topic(name.topic)->configs, config_.settings);
  const auto report_sets = [&](const PartitionState& from, const PartitionState& to,
                               std::source_location where) {
    if (from.isr == to.isr && from.elr == to.elr) return;
    events_.emit(IsrChanged{name, from.isr, to.isr, from.elr, to.elr}, where);
  };

  const std::size_t min_isr = effective_min_isr(topic.min_insync_replicas, before.replicas);
  auto candidates = with_isr(before, revision.isr, min_isr, config_.eligible_leader_replicas);
  std::erase(candidates.value.elr, revision.disqualified);
  report_sets(before, candidates.value, candidates.where);

  ElectionPolicy policy = revision.policy;
  policy.allow_unclean |= topic.unclean_leader_election;
  const Decision<Election> election = elect(candidates.value, revision.active, policy);
  PartitionState after = with_leader(candidates.value, election.value);
  if (after.leader != before.leader) {
    events_.emit(LeaderElected{name, after.leader, after.leader_epoch, election->reason},
                 election.where);
    report_sets(candidates.value, after, election.where);
  }

  if (after == before) return after;
  after.partition_epoch = after.partition_epoch + 1;
  change.partitions.push_back({name, after});
  return after;
}

void PartitionControl::update_broker(const BrokerRegistration& broker, bool may_have_lost_data) {
  Revision revision{.active = without(cluster_.active_brokers(), broker.id)};
  if (broker.active()) revision.active.push_back(broker.id);
  if (may_have_lost_data) revision.disqualified = broker.id;

  MetadataChange change{.brokers = {broker}};
  for (const TopicPartition& name : all_partitions()) {
    const PartitionState& partition = *cluster_.partition(name);
    if (!contains(partition.replicas, broker.id)) continue;
    // A broker that returns does not rejoin an ISR here. Its leader proposes that, once it has
    // caught up. But it may be the candidate that an offline partition was waiting for.
    revision.isr = broker.active() ? partition.isr : without(partition.isr, broker.id);
    revise(name, revision, change);
  }
  log_.commit(change);
}

ErrorCode PartitionControl::alter_partition(const AlterPartitionRequest& request) {
  const Decision<ErrorCode> check = check_isr_change(request, cluster_);
  if (check.value != ErrorCode::none) {
    events_.emit(IsrChangeRefused{request.partition, request.sender.broker, check.value},
                 check.where);
    return check.value;
  }
  Revision revision{.active = cluster_.active_brokers()};
  for (const auto& member : request.isr) revision.isr.push_back(member.broker);
  MetadataChange change;
  revise(request.partition, revision, change);
  commit(change);
  return ErrorCode::none;
}

ErrorCode PartitionControl::elect_on_request(const TopicPartition& name, bool unclean,
                                             MetadataChange& change) {
  const PartitionState* partition = cluster_.partition(name);
  if (partition == nullptr) return ErrorCode::unknown_topic_or_partition;
  const auto satisfied = [unclean](const PartitionState& state) {
    return unclean ? state.leader.known() : state.leader == state.replicas.front();
  };
  if (satisfied(*partition)) return ErrorCode::election_not_needed;
  const Revision revision{partition->isr, cluster_.active_brokers(), {}, {unclean, !unclean}};
  if (satisfied(revise(name, revision, change))) return ErrorCode::none;
  return unclean ? ErrorCode::eligible_leaders_not_available
                 : ErrorCode::preferred_leader_not_available;
}

ElectLeadersResponse PartitionControl::elect_leaders(const ElectLeadersRequest& request) {
  const bool unclean = request.type == ElectLeadersRequest::Type::unclean;
  std::vector<TopicPartition> names =
      request.topics ? std::vector<TopicPartition>() : all_partitions();
  for (const auto& topic : request.topics.value_or(std::vector<Topic<std::int32_t>>())) {
    for (const std::int32_t index : topic.partitions) names.push_back({topic.name, index});
  }
  ElectLeadersResponse response;
  MetadataChange change;
  for (const TopicPartition& name : names) {
    const ErrorCode error = elect_on_request(name, unclean, change);
    if (!request.topics && error == ErrorCode::election_not_needed) continue;
    add_partition(response.topics, name.topic, {name.index, error});
  }
  commit(change);
  return response;
}

// Gives leadership back to preferred replicas, and notices where unclean election has been allowed.
void PartitionControl::hold_periodic_elections() {
  Revision revision{.active = cluster_.active_brokers()};
  revision.policy.prefer_first_replica = config_.settings.flag("auto.leader.rebalance.enable");
  MetadataChange change;
  for (const TopicPartition& name : all_partitions()) {
    revision.isr = cluster_.partition(name)->isr;
    revise(name, revision, change);
  }
  commit(change);
}

void PartitionControl::commit(const MetadataChange& change) {
  if (!change.partitions.empty()) log_.commit(change);
}

std::vector<TopicPartition> PartitionControl::all_partitions() const {
  std::vector<TopicPartition> names;
  for (const auto& [name, topic] : cluster_.topics) {
    for (std::int32_t i = 0; i < std::ssize(topic.partitions); ++i) names.push_back({name, i});
  }
  return names;
}

}  // namespace minikafka
