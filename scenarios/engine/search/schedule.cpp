#include "scenarios/engine/search/schedule.h"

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
    if (!in_transaction_) sender_ = &one_of(workload_.senders);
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
  if (run_.state(producer()) == NodeState::paused) play_line({"resume", producer()});
  work();
  if (in_transaction_) end_transaction();
  run_.finish_checkpoints();
}

void Schedule::set_up() {
  const bool wants_two = sender_->transactional || workload_.applications.size() > 1;
  const bool two_partitions = workload_.built_in && chance(wants_two ? 70 : 35);
  for (const std::string& line : workload_.setup) {
    play_line({line, two_partitions && line.starts_with("topic orders") ? "partitions=2" : ""});
  }
  // Most runs meet their faults with a producer that the brokers already know.
  if (chance(30)) return;
  for (int partition = 0; partition < partitions(); ++partition) send(1, partition);
  play_line({"flush", producer()});
}

void Schedule::work() {
  for (const Workload::Target& job : workload_.applications) {
    if (job.is_job && is_running(job.name) && chance(50)) play_line({"checkpoint", job.name});
  }
  if (!is_running(producer())) return;
  if (in_transaction_ && chance(45)) {
    end_transaction();
    if (chance(50)) return;
  }
  const int partition = any_partition().index;
  // Paced records are separate batches, so several are in flight when a fault comes.
  if (chance(50)) return send(1, partition);
  const std::size_t records = 2 + random_.below(4);
  send(records, partition,
       sender_->transactional ? pick({"", "10ms"}) : pick({"10ms", "10ms", "200ms", "2s"}));
  if (sender_->transactional) send(1, any_partition().index);
}

void Schedule::send(std::size_t records, int partition, const std::string& pace) {
  if (sender_->transactional && !std::exchange(in_transaction_, true)) {
    play_line({"begin", producer()});
  }
  std::vector<std::string> words{"send " + producer() + " " + sender_->topic};
  while (words.size() <= records) words.push_back("m" + std::to_string(++labels_));
  words.push_back(sender_->options);
  if (partitions() > 1 && !sender_->placed) {
    words.push_back("partition=" + std::to_string(partition));
  }
  if (!pace.empty()) words.push_back("every=" + pace);
  play_line(words);
}

void Schedule::end_transaction() {
  in_transaction_ = false;
  const bool commit = chance(70);
  if (!commit && chance(60)) play_line({"wait 100ms"});  // Or there is nothing in the log to abort.
  play_line({commit ? "commit" : "abort", producer(), chance(60) ? "&" : ""});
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
  std::vector<std::string> line = split(join(words, " "), ' ');
  if (stuck_.contains(run_.draft().lines.size())) {
    if (line[0] == "stop") line[0] = "crash";  // As a supervisor does in the end.
    if (line[0] == "commit" || line[0] == "abort") line.emplace_back("&");
    if (line[0] == "flush") line = {"wait", "1s"};
  }
  run_.play(join(line, " "));
  if (run_.state(producer()) == NodeState::down) in_transaction_ = false;
}

// The rest chooses when a fault comes, at which node, and which one.

// At once, after a while, at the controller's next decision, or at a step on one record's way.
void Schedule::await_moment() {
  const TopicPartition partition = any_partition();
  const std::size_t way = random_.below(100);
  if (way < 15) return;
  if (way < 40) return wait_a_while();
  if (way < 65 || !is_running(producer())) return await_change(partition);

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
      play_line({"wait until read", reader.name, "has", label, "within 500ms"});
    }
    if (!at_point) return;
    if (target.is_job) play_line({"checkpoint", target.name});
    return play_line({verb, target.name, "at", one_of(target.points), "within 1s"});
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
    if (std::ranges::count(workload_.applications, node, &Workload::Target::name) > 0) {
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
  if (in_transaction_ && is_running(producer()) && traffic.api != "produce") end_transaction();
  play_line({"wait until held", traffic.api, "within 1s"});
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

TopicPartition Schedule::any_partition() {
  return {sender_->topic, static_cast<std::int32_t>(random_.below(partitions()))};
}

// A set-up line may have failed.
int Schedule::partitions() {
  return std::max(static_cast<int>(run_.observer().partitions(sender_->topic).size()), 1);
}

}  // namespace minikafka::searching
