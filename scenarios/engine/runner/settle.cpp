// settle.cpp: a cluster has settled when all that can happen without a dead node has happened.
//
//   registrations   the controller has fenced the dead brokers, and unfenced the running ones
//   beliefs         every broker has heard of that, and is back in each ISR
//   replication     followers have their leader's log, and the high watermark is at its end
//   markers         every decided transaction has its markers
//   activities      the script's clients have sent and read all that they can
//
// Each step leaves out what cannot happen, such as a watermark that waits for a dead replica.
#include "scenarios/engine/runner/actions.h"

namespace minikafka {
namespace {

using Unfinished = std::optional<std::string>;  // Nothing, or what is still going on.
using Partitions = std::set<TopicPartition>;
using Ends = std::map<TopicPartition, Offset>;

std::vector<TopicPartition> all_partitions(Observer& observer) {
  std::vector<TopicPartition> all = observer.partitions();
  add_all(all, observer.partitions(internal_topic_names));
  return all;
}

Ends leaders_ends(Observer& observer) {
  Ends ends;
  for (const TopicPartition& name : all_partitions(observer)) {
    const BrokerId leader = observer.leader(name);
    if (leader.known()) ends[name] = observer.log_end(name, leader).end();
  }
  return ends;
}

Unfinished registrations(Observer& observer) {
  for (const auto& [id, broker] : observer.stage().decisions().brokers) {
    const bool running = observer.is_running(node_name(id));
    if (running && !broker.active()) return fmt::format("broker {} is still fenced", id);
    if (!running && !broker.fenced) return fmt::format("broker {} is not fenced yet", id);
  }
  return {};
}

// A broker that has just restarted looks unfenced until its old session ends, but does not serve.
Unfinished beliefs(Observer& observer, const TopicPartition& name, const PartitionState& state) {
  for (const BrokerId broker : observer.stage().decisions().active_brokers()) {
    const std::optional<BrokerBelief> belief = observer.stage().ask(broker, name);
    if (!belief) return fmt::format("broker {} does not serve {} yet", broker, name);
    if (belief->leader != state.leader || !std::ranges::is_permutation(belief->isr, state.isr)) {
      return fmt::format("broker {} has old metadata for {}", broker, name);
    }
    if (state.leader.known() && contains(state.replicas, broker) && !contains(state.isr, broker)) {
      return fmt::format("broker {} is not back in the ISR of {}", broker, name);
    }
  }
  return {};
}

std::int64_t min_isr(Observer& observer, const TopicPartition& name, const Settings& brokers) {
  const KeyValues& configs = observer.stage().decisions().topic(name.topic)->configs;
  const std::string key = "min.insync.replicas";
  return parse_integer(value_in(configs, key, brokers.text(key))).value_or(1);
}

// Without a controller, a broker that is dead, starting or misinformed stays so.
bool follows(Observer& observer, BrokerId broker, const TopicPartition& name, BrokerId leader) {
  const std::optional<BrokerBelief> belief = observer.stage().ask(broker, name);
  return belief && belief->leader == leader;
}

// Adds the partition to `working` if what is written to it can be committed. Others may go on
// writing to a live cluster, so there it is enough to reach where the log has ended `earlier`.
Unfinished replication(Observer& observer, const TopicPartition& name, const PartitionState& state,
                       std::int64_t least_isr, const Ends& earlier, Partitions& working) {
  const std::optional<BrokerBelief> leader = observer.ask_leader(name);
  if (!leader) return {};
  const ReplicaLog& log = observer.log_end(name, state.leader);
  const Offset goal = earlier.contains(name) ? std::min(earlier.at(name), log.end()) : log.end();
  bool watermark_can_move = state.isr.size() >= effective_min_isr(least_isr, state.replicas);
  for (const BrokerId broker : without(state.replicas, state.leader)) {
    if (!follows(observer, broker, name, state.leader)) {
      watermark_can_move = watermark_can_move && !contains(state.isr, broker);
    } else if (const ReplicaLog& copy = observer.log_end(name, broker);
               goal < log.end() ? copy.end() < goal : !copy.matches(log)) {
      return fmt::format("broker {}'s log of {} differs from the leader's", broker, name);
    }
  }
  if (!watermark_can_move) return {};
  if (leader->high_watermark < goal) {
    return fmt::format("the high watermark of {} has not moved yet", name);
  }
  working.insert(name);
  return {};
}

Unfinished markers(Observer& observer, const Partitions& working) {
  using enum TransactionState;
  Coordinated stored;
  for (const TopicPartition& name : observer.partitions(transactions_topic_name)) {
    const auto leader = working.contains(name) ? observer.ask_leader(name) : std::nullopt;
    if (leader) observer.read_coordinator(name, *leader, stored);
  }
  for (const auto& [id, transaction] : stored.transactions) {
    if (transaction.state != prepare_commit && transaction.state != prepare_abort) continue;
    for (const TopicPartition& name : working) {
      const ReplicaLog& log = observer.log_end(name, observer.leader(name));
      if (!log.has_open_transaction(transaction.producer_id)) continue;
      return fmt::format("{} lacks the marker of a transaction that is decided", name);
    }
  }
  return {};
}

bool is_stuck(RunContext& run, const Activity& activity, const Partitions& working) {
  for (const TopicPartition& name : run.observer.partitions(activity.needs)) {
    if (!working.contains(name)) return true;
  }
  return !activity.service.empty() && run.state(activity.service) == NodeState::down;
}

// The readers are the live members of one group, or one that has none.
bool have_read_all(RunContext& run, const std::vector<Activity>& readers) {
  for (const TopicPartition& name : run.observer.partitions(readers[0].topic)) {
    const std::optional<BrokerBelief> leader = run.observer.ask_leader(name);
    if (!leader) continue;
    const auto has_it = [&](const Activity& reader) { return reader.positions.contains(name); };
    if (std::ranges::count_if(readers, has_it) != 1) return false;  // A rebalance is to come.
    const Activity& owner = *std::ranges::find_if(readers, has_it);
    const Offset position(owner.positions.at(name));
    const Offset limit = owner.committed_only ? leader->last_stable_offset : leader->high_watermark;
    if (position < limit) return false;
    // Beyond the leader's log, it has yet to notice a truncation.
    if (position > run.observer.log_end(name, leader->leader).end()) return false;
  }
  return true;
}

Unfinished activities(RunContext& run, const Partitions& working) {
  std::map<std::pair<std::string, std::string>, std::vector<Activity>> readers;
  for (const auto& [name, client] : run.clients) {
    if (client->state() == NodeState::down) continue;
    const Activity activity = client->activity();
    if (is_stuck(run, activity, working)) continue;
    if (activity.busy) return name + " has not finished";
    if (activity.topic.empty()) continue;
    const std::string who = activity.group.empty() ? name : "the group " + activity.group;
    readers[{who, activity.topic}].push_back(activity);
  }
  for (const auto& [key, members] : readers) {
    if (!have_read_all(run, members)) return key.first + " has not read all of " + key.second;
  }
  return {};
}

// The first thing that is still going on among the nodes. None may be paused or cut off.
Unfinished work_of_nodes(Observer& observer, const Settings& broker_settings, const Ends& earlier,
                         Partitions& working) {
  working.clear();
  const bool controlled = observer.is_running(controller_name);
  if (Unfinished why = controlled ? registrations(observer) : Unfinished()) return why;
  for (const TopicPartition& name : all_partitions(observer)) {
    const std::optional<PartitionState> state = observer.decided(name);
    if (!state) continue;
    const std::int64_t needed = min_isr(observer, name, broker_settings);
    if (Unfinished why = controlled ? beliefs(observer, name, *state) : Unfinished()) return why;
    if (Unfinished why = replication(observer, name, *state, needed, earlier, working)) return why;
  }
  return markers(observer, working);
}

// Heals, resumes and releases. Nodes that are down stay down.
void undo_faults(RunContext& run) {
  Faults& faults = run.stage.faults();
  report_unfired(run, faults.disarm_holds());
  if (!faults.links().empty() || !faults.full_disks.empty()) heal(run);
  action::NodeFault resume{NodeAction::resume};
  for (const NodeName& node : run.nodes()) {
    if (run.state(node) == NodeState::paused) resume.nodes.push_back({node});
  }
  perform(run, resume);
  if (faults.holds_frame(std::nullopt)) release_frames(run, std::nullopt);
}

}  // namespace

void perform(RunContext& run, const action::Wait& wait) {
  run.tell();
  run.wait_for([] { return false; }, wait.duration);
}

void heal(RunContext& run) {
  Faults& faults = run.stage.faults();
  if (!faults.links().empty() || faults.full_disks.empty()) {
    run.tell("network", "has no more cuts or delays");
  }
  faults.heal();
  for (const NodeName& node : std::set(faults.full_disks)) {
    run.tell(node_title(node), "has room on its disk again");
    run.stage.set_full(node, false);
  }
}

void release_frames(RunContext& run, std::optional<std::int16_t> api_key) {
  if (!run.stage.faults().holds_frame(api_key)) run.remark("finds no frame that is held.");
  run.tell();
  run.stage.faults().release(api_key);
}

void report_unfired(RunContext& run, const std::vector<MessageFault>& faults) {
  for (const MessageFault& fault : faults) {
    const std::int64_t fired = run.armed_counts[fault.text] - fault.count;
    run.story.add(Remark{fired > 0 ? fmt::format("\"{}\" caught only {}.", fault.text, fired)
                                   : fmt::format("\"{}\" caught no frame.", fault.text)});
  }
}

void settle(RunContext& run) {
  // Nothing shows a frame that is on its way, such as a record sent with acks=0. So the cluster
  // must look settled several times in a row.
  constexpr Duration interval = 100ms;
  constexpr int looks_needed = 5;

  run.tell();
  run.not_at_rest.clear();
  undo_faults(run);
  Duration sending{};
  for (const auto& [name, client] : run.clients) sending = std::max(sending, client->work_left());
  const Time deadline = run.stage.clock().now() + sending + line_timeout;
  Unfinished in_nodes;
  Partitions working;
  SeenRevision files;
  for (int looks_at_rest = 0; looks_at_rest < looks_needed;) {
    const Ends earlier = run.ledger.live != nullptr ? leaders_ends(run.observer) : Ends();
    run.wait_for([] { return false; }, interval);
    // Nodes that are at rest stay so until one of them writes something.
    if (files.is_new(run.stage.revision()) || in_nodes) {
      in_nodes = work_of_nodes(run.observer, run.broker_settings, earlier, working);
    }
    const Unfinished why = in_nodes ? in_nodes : activities(run, working);
    looks_at_rest = why ? 0 : looks_at_rest + 1;
    if (why && run.stage.clock().now() >= deadline) {
      run.not_at_rest = fmt::format("The cluster has not settled after {}: {}.",
                                    duration_text(line_timeout), *why);
      return run.story.add(Remark{run.not_at_rest});
    }
  }
}

}  // namespace minikafka
