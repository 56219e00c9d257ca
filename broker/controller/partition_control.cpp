#include "broker/controller/partition_control.h"

#include "broker/controller/controller_events.h"
#include "broker/controller/eligible_replicas.h"
#include "broker/controller/isr_change.h"
#include "broker/controller/lost_logs.h"
#include "broker/log/log_store.h"
#include "broker/replication/min_isr.h"
#include "common/base/format.h"

namespace minikafka {

PartitionControl::PartitionControl(Runtime runtime, const NodeConfig& config, MetadataLog& log)
    : events_(runtime.events),
      config_(config),
      log_(log),
      cluster_(log.state()),
      election_timer_(runtime.clock) {
  const std::chrono::seconds interval(
      config.settings.integer("leader.imbalance.check.interval.seconds"));
  // This also notices where unclean election has been allowed since the last time.
  election_timer_.repeat(
      interval, [this] { revise_all(config_.settings.flag("auto.leader.rebalance.enable")); });

  const auto min_isr = static_cast<std::int32_t>(config.settings.integer("min.insync.replicas"));
  if (min_isr != cluster_.controllers_min_insync_replicas) {
    log_.commit({.min_insync_replicas = min_isr});
  }
  revise_all(false);  // Under a lower minimum, eligible replicas may have been left behind.
}

TopicConfig PartitionControl::config_of(const TopicPartition& name) const {
  return {cluster_.topic(name.topic)->configs, cluster_.with_cluster_defaults(config_.settings)};
}

PartitionState PartitionControl::revise(const TopicPartition& name, const Revision& revision,
                                        MetadataChange& change) {
  const PartitionState& before = *cluster_.partition(name);
  const TopicConfig topic = config_of(name);
  const auto report_sets = [&](const PartitionState& from, const PartitionState& to,
                               std::source_location where) {
    if (from.isr == to.isr && from.elr == to.elr) return;
    events_.emit(IsrChanged{name, from.isr, to.isr, from.elr, to.elr}, where);
  };

  const std::size_t min_isr = effective_min_isr(topic.min_insync_replicas, before.replicas);
  auto [candidates, where] =
      with_isr(before, revision.isr, min_isr, config_.eligible_leader_replicas);
  std::erase(candidates.elr, revision.crashed);
  if (candidates.isr.size() > 1) std::erase(candidates.isr, revision.crashed);
  if (revision.lost_log.known()) {
    events_.emit(LogLost{name, revision.lost_log});
    candidates = with_lost_log(candidates, revision.lost_log);
  }
  report_sets(before, candidates, where);

  ElectionPolicy policy{revision.force_unclean || topic.unclean_leader_election,
                        revision.prefer_first_replica};
  if (log_ends_.contains(name)) policy.log_ends = log_ends_.at(name);
  const Decision<Election> election = elect(candidates, revision.active, policy);
  PartitionState after = with_leader(candidates, election.value);
  if (after.isr.size() >= min_isr) after.elr.clear();
  if (after.lost_log) {
    std::erase_if(*after.lost_log, [&](BrokerId replica) { return contains(after.isr, replica); });
  }
  if (after.leader != before.leader) {
    log_ends_.erase(name);
    events_.emit(LeaderElected{name, after.leader, after.leader_epoch, election->reason},
                 election.where);
    report_sets(candidates, after, election.where);
  }

  if (after == before) return after;
  after.partition_epoch = after.partition_epoch + 1;
  change.partitions.push_back({name, after});
  return after;
}

PartitionControl::Losses PartitionControl::check_logs(const RegisterBrokerRequest& request) const {
  std::map<TopicPartition, const LogReport*> reported;
  for (const LogReport& log : request.logs) {
    reported[log.partition] = &log;
    if (is_accounted_for(log, cluster_)) continue;
    return {.refusal =
                fmt::format("holds {}, and the controller has no record of what is in it. "
                            "Restore the controller's log, or move {} away",
                            partition_folder(log.partition), partition_folder(log.partition))};
  }
  Losses losses;
  for (const TopicPartition& name : all_partitions()) {
    const PartitionState& partition = *cluster_.partition(name);
    if (!contains(partition.replicas, request.broker)) continue;
    const Loss loss =
        find_loss(partition, request.broker, reported[name], request.cluster_id.empty());
    if (loss != Loss::none) losses.logs.insert(name);
    if (loss == Loss::certain && had_the_last_copy(partition, request.broker) &&
        !config_of(name).unclean_leader_election &&
        !config_.settings.flag("unclean.leader.election.enable")) {
      losses.refusal = fmt::format(
          "has lost {}, and no other broker has a copy. Restore it. To go on without its records, "
          "delete the topic, or start the controller once with unclean.leader.election.enable=true",
          partition_folder(name));
    }
  }
  return losses;
}

void PartitionControl::register_broker(const BrokerRegistration& broker, const Losses& losses) {
  for (auto& [name, ends] : log_ends_) ends.erase(broker.id);
  const BrokerRegistration* earlier = cluster_.broker(broker.id);
  const bool lowers_minimum =
      earlier != nullptr && earlier->min_insync_replicas > broker.min_insync_replicas;

  Revision revision{.active = cluster_.active_brokers()};
  if (losses.crashed) revision.crashed = broker.id;
  MetadataChange change{.brokers = {broker}};
  for (const TopicPartition& name : all_partitions()) {
    if (!contains(cluster_.partition(name)->replicas, broker.id)) continue;
    revision.isr = cluster_.partition(name)->isr;
    revision.lost_log = losses.logs.contains(name) ? broker.id : BrokerId{};
    revise(name, revision, change);
  }
  log_.commit(change);
  if (lowers_minimum) revise_all(false);
}

void PartitionControl::update_brokers(const std::vector<BrokerRegistration>& brokers) {
  Revision revision{.active = cluster_.active_brokers()};
  BrokerIds updated;
  for (const BrokerRegistration& broker : brokers) {
    updated.push_back(broker.id);
    std::erase(revision.active, broker.id);
    if (broker.active()) revision.active.push_back(broker.id);
  }
  MetadataChange change{.brokers = brokers};
  for (const TopicPartition& name : all_partitions()) {
    const PartitionState& partition = *cluster_.partition(name);
    if (std::ranges::find_first_of(partition.replicas, updated) == partition.replicas.end())
      continue;
    // A broker that returns does not rejoin an ISR here. Its leader proposes that, once it has
    // caught up. But it may be the candidate that an offline partition was waiting for.
    revision.isr = partition.isr;
    std::erase_if(revision.isr, [&](BrokerId id) { return !contains(revision.active, id); });
    revise(name, revision, change);
  }
  log_.commit(change);
}

// Without a leader no log changes, so what a broker says stays true until it restarts.
void PartitionControl::compare_logs(BrokerId broker, const std::vector<LogReport>& logs) {
  MetadataChange change;
  for (const LogReport& log : logs) {
    const PartitionState* partition = cluster_.partition(log.partition);
    if (partition == nullptr || !contains(partition->replicas, broker)) continue;
    if (!partition->has_no_candidate()) continue;
    log_ends_[log.partition][broker] = log.last;
    revise(log.partition, {.active = cluster_.active_brokers()}, change);
  }
  commit(change);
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
  // A preferred election is only tidying up. It takes that one replica from the ISR, or does
  // nothing.
  const BrokerId preferred = partition->replicas.front();
  if (!unclean && !(contains(partition->isr, preferred) && cluster_.is_active(preferred))) {
    return ErrorCode::preferred_leader_not_available;
  }
  const Revision revision{.isr = partition->isr,
                          .active = cluster_.active_brokers(),
                          .force_unclean = unclean,
                          .prefer_first_replica = !unclean};
  return satisfied(revise(name, revision, change)) ? ErrorCode::none
                                                   : ErrorCode::eligible_leaders_not_available;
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

void PartitionControl::revise_all(bool prefer_first_replica) {
  Revision revision{.active = cluster_.active_brokers(),
                    .prefer_first_replica = prefer_first_replica};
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
