// The part of a schedule that chooses when a fault comes, at which node, and which one.
#include "scenarios/engine/search/schedule.h"

namespace minikafka::searching {

// At once, after a while, at the controller's next decision, or at a step on one record's way.
void Schedule::await_moment() {
  const TopicPartition partition = any_partition();
  const std::size_t way = random_.below(100);
  if (way < 15) return;
  if (way < 40) return wait_a_while();
  if (way < 65 || !is_running(producer())) {
    // No broker has heard of the decision yet when this wait ends.
    const Texts changes = changes_due(partition);
    if (!changes.empty()) play_line({"wait until", pick(changes), "within 15s"});
    return;
  }

  // Follow one record on its way.
  send(1, partition.index);
  const std::string label = "m" + std::to_string(labels_);
  if (!workload_.applications.empty() && chance(60)) {
    const std::string verb = pick(kinds_);
    const Workload::Target& reader = one_of(workload_.applications);
    const bool at_service = !workload_.services.empty() && chance(40);
    const Workload::Target& target = at_service ? one_of(workload_.services) : reader;
    const bool at_point = (verb == "crash" || verb == "pause") && is_running(target.name);
    if (!at_point || target.is_job) {
      play_line({"wait until read", reader.name, "has", label, within(500ms)});
    }
    if (!at_point) return;
    if (target.is_job) play_line({"checkpoint", target.name});
    return play_line({verb, target.name, "at", one_of(target.points), within(1s)});
  }
  if (chance(30)) return play_line({"wait until acked", label, within(500ms)});
  play_line(
      {fmt::format("wait until log {} on", partition), any_broker(), "has", label, within(100ms)});
}

// What the controller is due to decide about a broker in trouble, or about one that has recovered.
// Each is a condition of a script.
Texts Schedule::changes_due(const TopicPartition& partition) {
  const std::optional<PartitionState> state = run_.observer().decided(partition);
  if (!state) return {};
  Texts changes;
  for (const BrokerId broker : state->replicas) {
    const NodeName node = node_name(broker);
    const bool well = is_running(node) && !faults().is_cut(node, controller_name) &&
                      !faults().is_cut(node, node_name(state->leader));
    if (well == contains(state->isr, broker)) continue;
    BrokerIds isr = without(state->isr, broker);
    if (well) isr.push_back(broker);
    changes.push_back(broker == state->leader || !state->leader.known()
                          ? fmt::format("leader {} is not {}", partition,
                                        comma_list(without({state->leader}, {})))
                          : fmt::format("isr {} is {}", partition, comma_list(isr)));
  }
  return changes;
}

void Schedule::inject_fault() {
  const std::string kind = pick(kinds_);
  if (kind == "cut" || kind == "delay") return inject_link_fault(kind);
  if (kind == "drop" || kind == "hold") return inject_message_fault(kind);
  if (kind != "reject") return inject_node_fault(kind);
  // No retry can mend this error, so the processor's next transaction must abort.
  const NodeName name = one_of(filtered(workload_.applications, &Workload::Target::can_abort)).name;
  play_line({"reject produce request from", name, "with INVALID_RECORD"});
}

// A leader appends records that only some replicas get, and crashes. Logs differ in the most
// difficult ways after several such leaders in a row, which single faults would seldom bring about.
void Schedule::replace_leader() {
  const TopicPartition partition = any_partition();
  if (chance(40)) repair();
  const NodeName one = any_broker();
  const NodeName other = any_broker();
  if (one != other) play_line({"cut", one, "from", other});
  const auto leader = [&] { return run_.observer().leader(partition); };
  if (leader().known() && !is_running(node_name(leader()))) {
    play_line({fmt::format("wait until leader {} is not {} within 15s", partition, leader())});
  }
  if (is_running(producer())) send(1, partition.index);
  play_line({"wait", pick({"10ms", "2s"})});
  if (leader().known() && is_running(node_name(leader()))) {
    play_line({"crash", node_name(leader())});
  }
}

void Schedule::inject_node_fault(const std::string& kind) {
  std::set<NodeName> nodes{any_target()};
  while (chance(25)) nodes.insert(any_broker());
  std::erase_if(nodes, [&](const NodeName& node) { return !is_running(node); });
  if (nodes.empty()) return;

  // A shutdown that cannot reach whom it needs would only sit there for five minutes.
  const auto is_blocked = [&](const NodeName& node) {
    if (any_has(workload_.applications, &Workload::Target::name, node)) {
      return !faults().links().empty() ||
             !std::ranges::all_of(run_.nodes(), [&](auto& other) { return is_running(other); });
    }
    return broker_named(node).known() &&
           (!is_running(controller_name) || faults().is_cut(node, controller_name));
  };
  if (kind == "stop" && std::ranges::any_of(nodes, is_blocked)) return;
  if (kind == "power-off" && chance(30)) play_line({"sync", any_broker()});
  const std::string names = join({nodes.begin(), nodes.end()}, " ");
  play_line({kind, names});
  if (kind != "pause" && chance(25)) play_line({"start", names});
}

void Schedule::inject_link_fault(const std::string& kind) {
  const NodeName one = any_target();
  NodeName other = one;
  while (other == one) other = chance(30) ? controller_name : any_target();
  if (kind == "delay") {
    return play_line(
        {"delay", one, "to", other, pick({"20ms", "300ms", "2s", "4s", "10s", "40s"})});
  }
  if (chance(30)) return play_line({"isolate", one});
  const NodeName third = any_broker();
  play_line({"cut", one, "from", other, third != one && third != other ? third : ""});
}

void Schedule::inject_message_fault(const std::string& kind) {
  const Workload::Traffic traffic = pick(workload_.traffic);
  const NodeName sender = traffic.sender.empty() ? any_broker() : traffic.sender;
  const bool several = kind == "drop" && chance(25);
  play_line({kind, several ? "3" : "", traffic.api, pick({"request from", "response to"}), sender});
  if (kind == "drop" || chance(40)) return;
  work();
  if (in_transaction_ && is_running(producer()) && traffic.api != "produce") end_transaction();
  play_line({"wait until held", traffic.api, within(1s)});
}

// Leaders are chosen more often than their share, since most guarantees rest on them.
NodeName Schedule::any_target() {
  const std::size_t way = random_.below(100);
  if (way < 10) return controller_name;
  if (way < 35) return pick(run_.nodes());
  if (way < 45 && !workload_.applications.empty()) return one_of(workload_.applications).name;
  const BrokerId leader = run_.observer().leader(any_partition());
  return way < 70 && leader.known() ? node_name(leader) : any_broker();
}

NodeName Schedule::any_broker() { return std::to_string(1 + random_.below(workload_.brokers)); }

}  // namespace minikafka::searching
