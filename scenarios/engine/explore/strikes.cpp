// When a schedule strikes, whom, and with what.
#include "common/base/format.h"
#include "common/base/text.h"
#include "scenarios/engine/explore/schedule.h"

namespace minikafka::searching {

void Schedule::await_moment() {
  const TopicPartition partition = any_partition();
  const std::size_t way = random_.below(100);
  if (way < 15) return;
  if (way < 40) return linger();
  if (way < 65 || !is_running("p")) return await_change(partition);

  // Follow one record on its way.
  send(1, partition.index);
  const std::string label = "m" + std::to_string(labels_);
  if (workload_.has_processor && chance(60)) {
    const std::string verb = pick(kinds_);
    const bool at_bank = contains(trial_.nodes(), "bank") && chance(40);
    const NodeName application = at_bank ? "bank" : "app";
    if ((verb != "crash" && verb != "pause") || !is_running(application)) {
      return say({"wait until read app has", label, "within 500ms"});
    }
    return say({verb, application, "at", at_bank ? "charged" : pick({"read", "halfway", "halfway"}),
                "within 1s"});
  }
  if (chance(30)) return say({"wait until acked", label, "within 500ms"});
  say({fmt::format("wait until log {} on", partition), any_broker(), "has", label, "within 100ms"});
}

// Waits for the controller's next decision about a broker in trouble, or one that has recovered.
// No broker has heard of it yet when the wait ends.
void Schedule::await_change(const TopicPartition& partition) {
  const std::optional<PartitionState> state = trial_.observer().decided(partition);
  if (!state) return;
  const Faults& faults = trial_.observer().stage().faults();
  std::vector<std::string> changes;
  for (const BrokerId broker : state->replicas) {
    const NodeName node = node_name(broker);
    const bool well = is_running(node) && !faults.is_cut(node, controller_name) &&
                      !faults.is_cut(node, node_name(state->leader));
    if (well == contains(state->isr, broker)) continue;
    BrokerIds isr = without(state->isr, broker);
    if (well) isr.push_back(broker);
    changes.push_back(broker == state->leader || !state->leader.known()
                          ? fmt::format("leader {} is not {}", partition,
                                        comma_list(without({state->leader}, {})))
                          : fmt::format("isr {} is {}", partition, comma_list(isr)));
  }
  if (!changes.empty()) say({"wait until", pick(changes), "within 15s"});
}

void Schedule::strike() {
  const std::string kind = pick(kinds_);
  if (kind == "cut" || kind == "delay") return strike_link(kind);
  if (kind == "drop" || kind == "hold") return strike_frame(kind);
  strike_nodes(kind);
}

void Schedule::strike_nodes(const std::string& kind) {
  std::vector<NodeName> nodes{victim()};
  while (chance(25)) nodes.push_back(any_broker());
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  std::erase_if(nodes, [&](const NodeName& node) { return !is_running(node); });
  if (nodes.empty()) return;

  // A shutdown that cannot reach whom it needs would only sit there for five minutes.
  const Faults& faults = trial_.observer().stage().faults();
  const auto is_stranded = [&](const NodeName& node) {
    if (node == "app") {
      return !faults.links().empty() ||
             !std::ranges::all_of(trial_.nodes(), [&](auto& other) { return is_running(other); });
    }
    return broker_named(node).known() &&
           (!is_running(controller_name) || faults.is_cut(node, controller_name));
  };
  if (kind == "stop" && std::ranges::any_of(nodes, is_stranded)) return;
  if (kind == "power-off" && chance(30)) say({"sync", any_broker()});
  say({kind, join(nodes, " ")});
  if (kind != "pause" && chance(25)) say({"start", join(nodes, " ")});
}

void Schedule::strike_link(const std::string& kind) {
  const NodeName one = victim();
  NodeName other = one;
  while (other == one) other = chance(30) ? controller_name : victim();
  if (kind == "delay") {
    return say({"delay", one, "to", other, pick({"20ms", "300ms", "2s", "4s", "10s", "40s"})});
  }
  if (chance(30)) return say({"isolate", one});
  const NodeName third = any_broker();
  say({"cut", one, "from", other, third != one && third != other ? third : ""});
}

void Schedule::strike_frame(const std::string& kind) {
  const Workload::Traffic traffic = pick(workload_.traffic);
  const NodeName sender = traffic.sender.empty() ? any_broker() : traffic.sender;
  const bool several = kind == "drop" && chance(25);
  say({kind, several ? "3" : "", traffic.api, pick({"request from", "response to"}), sender});
  if (kind == "drop" || chance(40)) return;
  work();
  if (in_transaction_ && is_running("p") && traffic.api != "produce") end_transaction();
  say({"wait until held", traffic.api, "within 1s"});
}

NodeName Schedule::victim() {
  const std::size_t way = random_.below(100);
  if (way < 10) return controller_name;
  if (way < 35) return pick(trial_.nodes());
  if (way < 45 && workload_.has_processor) return "app";
  const BrokerId leader = trial_.observer().leader(any_partition());
  return way < 70 && leader.known() ? node_name(leader) : any_broker();
}

NodeName Schedule::any_broker() { return pick({"1", "2", "3"}); }

TopicPartition Schedule::any_partition() {
  return {"orders", static_cast<std::int32_t>(random_.below(partitions_))};
}

}  // namespace minikafka::searching
