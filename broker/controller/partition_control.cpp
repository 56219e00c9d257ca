// partition_control.cpp: how the controller changes a partition.
//
//   a broker is fenced, unfenced or registers --.
//   a leader proposes an ISR -------------------+--> decide --> the controller's log --> brokers
//   an operator or the timer asks to elect -----'
//
// Whatever the cause, decide() takes the same steps for each partition concerned:
//
//   (1) Set the ISR, and remember who stays eligible (eligible_replicas.h).
//   (2) Take out a broker that may have lost records (lost_logs.h).
//   (3) Elect (leader_change.h). A new leader means a new leader epoch.
//   (4) If anything changed, raise the partition epoch. That makes older proposals fail.
//
// The results for one cause are written as one record. So no crash leaves a broker fenced but still
// leading, and no broker sees half of a change.
//
// Invariant: a leader epoch has at most one leader, since the log is synced before anyone reads it.
// In Kafka:  ReplicationControlManager, PartitionChangeBuilder.
// Lessons:   leader-crash, last-replica-standing.
#include "broker/controller/partition_control.h"

#include "broker/controller/controller_events.h"
#include "broker/controller/eligible_replicas.h"
#include "broker/controller/isr_change.h"
#include "broker/log/log_store.h"
#include "common/base/format.h"

namespace minikafka {
namespace {

// The logs that a broker has of the topics that exist now. A namesake's says nothing of those.
std::map<TopicPartition, const LogReport*> current_logs(const std::vector<LogReport>& logs,
                                                        const ClusterMetadata& cluster) {
  std::map<TopicPartition, const LogReport*> current;
  for (const LogReport& log : logs) {
    const bool is_whole = log.condition == LogReport::Condition::present;
    if (is_whole && cluster.was_deleted(log.partition.topic, log.topic_id)) continue;
    current[log.partition] = &log;
  }
  return current;
}

}  // namespace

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
      interval, [this] { decide_all(config_.settings.flag("auto.leader.rebalance.enable")); });

  const auto min_isr = static_cast<std::int32_t>(config.settings.integer("min.insync.replicas"));
  if (min_isr != cluster_.controllers_min_insync_replicas) {
    log_.commit({.min_insync_replicas = min_isr});
  }
  decide_all(false);  // Under a lower minimum, eligible replicas may have been left behind.
}

TopicConfig PartitionControl::config_of(const TopicPartition& name) const {
  return {cluster_.topic(name.topic)->configs, cluster_.with_cluster_defaults(config_.settings)};
}

PartitionState PartitionControl::decide(const TopicPartition& name, const ChangeInputs& inputs,
                                        MetadataChange& change) {
  const PartitionState& before = *cluster_.partition(name);
  const TopicConfig topic = config_of(name);
  const auto report_sets = [&](const PartitionState& from, const PartitionState& to,
                               std::source_location where) {
    if (from.isr == to.isr && from.elr == to.elr) return;
    events_.emit(IsrChanged{name, from.isr, to.isr, from.elr, to.elr}, where);
  };

  // (1) The minimum is the one that the leader uses, or a frozen watermark could not be relied on.
  const std::size_t min_isr = effective_min_isr(topic.min_insync_replicas, before.replicas);
  auto [candidates, where] =
      with_isr(before, inputs.isr, min_isr, config_.eligible_leader_replicas);
  // (2) A crash may have cost records. But without eligible leader replicas, the ISR's last member
  // stays, as in Kafka.
  if (inputs.crashed) std::erase(candidates.elr, inputs.returning);
  if (inputs.crashed && candidates.isr.size() > 1) std::erase(candidates.isr, inputs.returning);
  if (inputs.loss != Loss::none) {
    events_.emit(LogLost{name, inputs.returning});
    candidates = with_loss(candidates, inputs.returning, inputs.loss);
  }
  candidates.leader_epoch = std::max(candidates.leader_epoch, inputs.written_epoch);
  report_sets(before, candidates, where);

  // (3) A leader that is still in the ISR, and alive, is simply chosen again.
  ElectionPolicy policy{inputs.force_unclean || topic.unclean_leader_election,
                        inputs.prefer_first_replica};
  if (log_ends_.contains(name)) policy.log_ends = log_ends_.at(name);
  const Decision<Election> election = choose_leader(candidates, inputs.active, policy);
  PartitionState after = with_leader(candidates, election.value);
  if (after.isr.size() >= min_isr) after.elr.clear();  // The watermark can move without them.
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
  after.partition_epoch = after.partition_epoch + 1;  // (4)
  change.partitions.push_back({name, after});
  return after;
}

PartitionControl::Losses PartitionControl::check_logs(const RegisterBrokerRequest& request) const {
  for (const LogReport& log : request.logs) {
    if (is_accounted_for(log, cluster_)) continue;
    return {
        .refusal = fmt::format(
            "holds {0}, and the controller has no record of what is in it. Move {0} away, unless "
            "the controller's log is an older copy. In that case: {1}",
            partition_folder(log.partition), how_to_replace_metadata_log())};
  }
  auto reported = current_logs(request.logs, cluster_);
  const bool other_folder =
      request.cluster_id.empty() || is_older_folder(request, cluster_.broker(request.broker));
  Losses losses;
  for (const TopicPartition& name : all_partitions()) {
    const PartitionState& partition = *cluster_.partition(name);
    if (!contains(partition.replicas, request.broker)) continue;
    const LogReport* log = reported[name];
    const bool is_measured = committed_.contains(name) && !request.lost_power;
    const Loss loss = find_loss(partition, request.broker, log, other_folder,
                                is_measured ? committed_.at(name) : Offset{});
    if (loss != Loss::none) losses.logs[name] = loss;
    if (loss == Loss::none || loss == Loss::possible) continue;
    if (!had_the_last_copy(partition, request.broker) || accepts_loss_of(name)) continue;
    const bool is_gone = log == nullptr || log->condition == LogReport::Condition::gone;
    losses.refusal = fmt::format(
        "has {} {}, and no other broker has a copy. If you have its newest files, put them back. "
        "To go on without the missing records, delete the topic, or start the controller once "
        "with unclean.leader.election.enable=true",
        is_gone ? "lost" : "an older or shorter log of", partition_folder(name));
  }
  return losses;
}

void PartitionControl::note_watermarks(const RegisterBrokerRequest& request) {
  for (const auto& [name, log] : current_logs(request.logs, cluster_)) {
    const PartitionState* partition = cluster_.partition(name);
    if (partition == nullptr || !is_counted_on(*partition, request.broker)) continue;
    committed_[name] = std::max(committed_[name], log->high_watermark);
  }
}

void PartitionControl::forget_watermarks_led_by(BrokerId leader) {
  std::erase_if(committed_, [&](const auto& entry) {
    const PartitionState* partition = cluster_.partition(entry.first);
    return partition == nullptr || partition->leader == leader;
  });
}

bool PartitionControl::accepts_loss_of(const TopicPartition& name) const {
  return config_of(name).unclean_leader_election ||
         config_.settings.flag("unclean.leader.election.enable");
}

void PartitionControl::register_broker(const BrokerRegistration& broker,
                                       const std::vector<LogReport>& logs, const Losses& losses) {
  for (auto& [name, ends] : log_ends_) ends.erase(broker.id);
  const BrokerRegistration* earlier = cluster_.broker(broker.id);
  const bool lowers_minimum =
      earlier != nullptr && earlier->min_insync_replicas > broker.min_insync_replicas;

  ChangeInputs inputs{
      .active = cluster_.active_brokers(), .returning = broker.id, .crashed = losses.crashed};
  MetadataChange change{.brokers = {broker}};
  const ProducerId unused = next_unused_producer_id(logs, cluster_.next_producer_id);
  if (unused != cluster_.next_producer_id) change.next_producer_id = unused;
  auto reported = current_logs(logs, cluster_);
  for (const TopicPartition& name : all_partitions()) {
    if (!contains(cluster_.partition(name)->replicas, broker.id)) continue;
    inputs.isr = cluster_.partition(name)->isr;
    inputs.loss = losses.logs.contains(name) ? losses.logs.at(name) : Loss::none;
    const LogReport* log = reported[name];
    const bool is_alone = cluster_.partition(name)->replicas.size() == 1;
    inputs.written_epoch = is_alone && log != nullptr ? log->last.epoch : LeaderEpoch{};
    decide(name, inputs, change);
  }
  log_.commit(change);
  if (lowers_minimum) decide_all(false);
}

void PartitionControl::update_brokers(const std::vector<BrokerRegistration>& brokers) {
  ChangeInputs inputs{.active = cluster_.active_brokers()};
  BrokerIds updated;
  for (const BrokerRegistration& broker : brokers) {
    updated.push_back(broker.id);
    std::erase(inputs.active, broker.id);
    if (broker.active()) inputs.active.push_back(broker.id);
  }
  MetadataChange change{.brokers = brokers};
  for (const TopicPartition& name : all_partitions()) {
    const PartitionState& partition = *cluster_.partition(name);
    if (std::ranges::find_first_of(partition.replicas, updated) == partition.replicas.end()) {
      continue;
    }
    // A broker that returns does not rejoin an ISR here. Its leader proposes that, once it has
    // caught up. But it may be the candidate that an offline partition was waiting for.
    inputs.isr = partition.isr;
    std::erase_if(inputs.isr, [&](BrokerId id) { return !contains(inputs.active, id); });
    decide(name, inputs, change);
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
    decide(log.partition, {.active = cluster_.active_brokers()}, change);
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
  ChangeInputs inputs{.active = cluster_.active_brokers()};
  for (const auto& member : request.isr) inputs.isr.push_back(member.broker);
  MetadataChange change;
  decide(request.partition, inputs, change);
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
  // A preferred election is never urgent. It takes that one replica from the ISR, or does nothing.
  const BrokerId preferred = partition->replicas.front();
  if (!unclean && !(contains(partition->isr, preferred) && cluster_.is_active(preferred))) {
    return ErrorCode::preferred_leader_not_available;
  }
  const ChangeInputs inputs{.isr = partition->isr,
                            .active = cluster_.active_brokers(),
                            .force_unclean = unclean,
                            .prefer_first_replica = !unclean};
  return satisfied(decide(name, inputs, change)) ? ErrorCode::none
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

void PartitionControl::decide_all(bool prefer_first_replica) {
  ChangeInputs inputs{.active = cluster_.active_brokers(),
                      .prefer_first_replica = prefer_first_replica};
  MetadataChange change;
  for (const TopicPartition& name : all_partitions()) {
    inputs.isr = cluster_.partition(name)->isr;
    decide(name, inputs, change);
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
