#include "scenarios/engine/explore/schedule.h"

#include "common/base/format.h"
#include "common/base/result.h"
#include "common/base/text.h"

namespace minikafka::searching {

std::vector<std::string> default_fault_kinds() {
  return {"crash", "stop", "pause", "cut", "delay", "drop", "hold"};
}

std::vector<std::string> fault_kinds_in(const std::string& list) {
  std::vector<std::string> kinds = default_fault_kinds();
  kinds.emplace_back("power-off");
  const std::vector<std::string> wanted = split(lower_case(list), ',');
  if (wanted.empty()) throw InputError("name some kinds of fault: " + join(kinds, ","));
  for (const std::string& kind : wanted) {
    if (contains(kinds, kind)) continue;
    throw InputError("there is no kind of fault " + in_quotes(kind) + did_you_mean(kind, kinds));
  }
  std::erase_if(kinds, [&](const std::string& kind) { return !contains(wanted, kind); });
  return kinds;
}

// A round is one fault, and then by chance some work, some waiting and some repairs. A fault that
// is not repaired meets the next one.
void Schedule::play(const std::vector<std::string>& kinds, std::size_t faults) {
  while (kinds_.empty()) {
    std::ranges::copy_if(kinds, std::back_inserter(kinds_), [&](auto&) { return chance(50); });
  }
  set_up();
  for (std::size_t i = 0; i < faults && !run_.over(); ++i) {
    await_moment();
    inject_fault();
    if (chance(60)) work();
    if (chance(50)) wait_a_while();
    if (chance(30)) work();
    if (chance(50)) repair();
    if (chance(30)) work();
  }
  if (chance(50)) wait_a_while();
  run_.restart_nodes();
  if (run_.state("p") == NodeState::paused) play_line({"resume p"});
  work();
  if (in_transaction_) end_transaction();
}

void Schedule::set_up() {
  partitions_ = chance(workload_.transactional ? 70 : 35) ? 2 : 1;
  for (const std::string& line : workload_.setup) {
    play_line({line, partitions_ > 1 && line.starts_with("topic orders") ? "partitions=2" : ""});
  }
  // Most runs meet their faults with a producer that the brokers already know.
  if (chance(30)) return;
  for (int partition = 0; partition < partitions_; ++partition) send(1, partition);
  play_line({"flush p"});
}

void Schedule::work() {
  if (!is_running("p")) return;
  if (in_transaction_ && chance(45)) {
    end_transaction();
    if (chance(50)) return;
  }
  const int partition = any_partition().index;
  // Paced records are separate batches, so several are in flight when a fault comes.
  if (chance(50)) return send(1, partition);
  const std::size_t records = 2 + random_.below(4);
  send(records, partition,
       workload_.transactional ? pick({"", "10ms"}) : pick({"10ms", "10ms", "200ms", "2s"}));
  if (workload_.transactional) send(1, any_partition().index);
}

void Schedule::send(std::size_t records, int partition, const std::string& pace) {
  if (workload_.transactional && !std::exchange(in_transaction_, true)) play_line({"begin p"});
  std::vector<std::string> words{"send p orders"};
  while (words.size() <= records) words.push_back("m" + std::to_string(++labels_));
  if (partitions_ > 1) words.push_back("partition=" + std::to_string(partition));
  if (!pace.empty()) words.push_back("every=" + pace);
  play_line(words);
}

void Schedule::end_transaction() {
  in_transaction_ = false;
  const bool commit = chance(70);
  if (!commit && chance(60)) play_line({"wait 100ms"});  // Or there is nothing in the log to abort.
  play_line({commit ? "commit p" : "abort p", chance(60) ? "&" : ""});
}

// The longer waits outlast a broker's session (9s), a request (30s) and a follower's lag (45s).
void Schedule::wait_a_while() {
  play_line({"wait", pick({"1ms", "10ms", "100ms", "500ms", "1s", "1s", "3s", "8s", "10s", "12s",
                           "15s", "35s", "50s"})});
}

void Schedule::repair() {
  std::vector<std::string> repairs;
  for (const NodeName& node : run_.nodes()) {
    if (run_.state(node) == NodeState::down) repairs.push_back("start " + node);
    if (run_.state(node) == NodeState::paused) repairs.push_back("resume " + node);
    if (run_.has_given_up(node)) repairs.push_back("crash " + node);
  }
  const Faults& faults = run_.observer().stage().faults();
  if (!faults.links().empty()) repairs.emplace_back("heal");
  if (faults.holds_frame(std::nullopt)) repairs.emplace_back("release");
  for (const std::string& line : repairs) {
    if (chance(70)) play_line({line});
  }
}

void Schedule::play_line(const std::vector<std::string>& words) {
  run_.play(join(split(join(words, " "), ' '), " "));
  if (run_.state("p") == NodeState::down) in_transaction_ = false;
}

// The rest chooses when a fault comes, at which node, and which one.

// At once, after a while, at the controller's next decision, or at a step on one record's way.
void Schedule::await_moment() {
  const TopicPartition partition = any_partition();
  const std::size_t way = random_.below(100);
  if (way < 15) return;
  if (way < 40) return wait_a_while();
  if (way < 65 || !is_running("p")) return await_change(partition);

  // Follow one record on its way.
  send(1, partition.index);
  const std::string label = "m" + std::to_string(labels_);
  if (workload_.has_processor && chance(60)) {
    const std::string verb = pick(kinds_);
    const bool at_bank = contains(run_.nodes(), "bank") && chance(40);
    const NodeName application = at_bank ? "bank" : "app";
    if ((verb != "crash" && verb != "pause") || !is_running(application)) {
      return play_line({"wait until read app has", label, "within 500ms"});
    }
    return play_line({verb, application, "at",
                      at_bank ? "charged" : pick({"read", "halfway", "halfway"}), "within 1s"});
  }
  if (chance(30)) return play_line({"wait until acked", label, "within 500ms"});
  play_line(
      {fmt::format("wait until log {} on", partition), any_broker(), "has", label, "within 100ms"});
}

// Waits for the controller's next decision about a broker in trouble, or one that has recovered.
// No broker has heard of it yet when the wait ends.
void Schedule::await_change(const TopicPartition& partition) {
  const std::optional<PartitionState> state = run_.observer().decided(partition);
  if (!state) return;
  const Faults& faults = run_.observer().stage().faults();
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
  if (!changes.empty()) play_line({"wait until", pick(changes), "within 15s"});
}

void Schedule::inject_fault() {
  const std::string kind = pick(kinds_);
  if (kind == "cut" || kind == "delay") return inject_link_fault(kind);
  if (kind == "drop" || kind == "hold") return inject_message_fault(kind);
  inject_node_fault(kind);
}

void Schedule::inject_node_fault(const std::string& kind) {
  std::vector<NodeName> nodes{any_target()};
  while (chance(25)) nodes.push_back(any_broker());
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  std::erase_if(nodes, [&](const NodeName& node) { return !is_running(node); });
  if (nodes.empty()) return;

  // A shutdown that cannot reach whom it needs would only sit there for five minutes.
  const Faults& faults = run_.observer().stage().faults();
  const auto is_blocked = [&](const NodeName& node) {
    if (node == "app") {
      return !faults.links().empty() ||
             !std::ranges::all_of(run_.nodes(), [&](auto& other) { return is_running(other); });
    }
    return broker_named(node).known() &&
           (!is_running(controller_name) || faults.is_cut(node, controller_name));
  };
  if (kind == "stop" && std::ranges::any_of(nodes, is_blocked)) return;
  if (kind == "power-off" && chance(30)) play_line({"sync", any_broker()});
  play_line({kind, join(nodes, " ")});
  if (kind != "pause" && chance(25)) play_line({"start", join(nodes, " ")});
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
  if (in_transaction_ && is_running("p") && traffic.api != "produce") end_transaction();
  play_line({"wait until held", traffic.api, "within 1s"});
}

// Leaders are chosen more often than their share, since most guarantees rest on them.
NodeName Schedule::any_target() {
  const std::size_t way = random_.below(100);
  if (way < 10) return controller_name;
  if (way < 35) return pick(run_.nodes());
  if (way < 45 && workload_.has_processor) return "app";
  const BrokerId leader = run_.observer().leader(any_partition());
  return way < 70 && leader.known() ? node_name(leader) : any_broker();
}

NodeName Schedule::any_broker() { return pick({"1", "2", "3"}); }

TopicPartition Schedule::any_partition() {
  return {"orders", static_cast<std::int32_t>(random_.below(partitions_))};
}

}  // namespace minikafka::searching
