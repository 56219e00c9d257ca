#include "scenarios/engine/search/schedule.h"

namespace minikafka::searching {

Texts default_fault_kinds() {
  return {"crash", "stop", "pause", "cut", "delay", "drop", "hold", "reject"};
}

Texts fault_kinds_in(const std::string& list) {
  Texts kinds = default_fault_kinds();
  kinds.emplace_back("power-off");
  const Texts wanted = split(lower_case(list), ',');
  refuse_if(wanted.empty(), "name some kinds of fault: " + join(kinds, ","));
  for (const std::string& kind : wanted) require_name(kinds, kind, "kind of fault");
  return filtered(kinds, [&](const std::string& kind) { return contains(wanted, kind); });
}

// A round is one fault, and then by chance some work, some waiting and some repairs. A fault that
// is not repaired meets the next one.
void Schedule::play(Texts kinds, std::size_t rounds) {
  if (!any_has(workload_.applications, &Workload::Target::can_abort, true)) {
    std::erase(kinds, "reject");
  }
  refuse_if(kinds.empty(), "reject is for a processor with commit=transaction, and {} has none",
            workload_.name);
  while (kinds_.empty()) kinds_ = filtered(kinds, [&](const auto&) { return chance(50); });
  waits_in_full_ = chance(20);
  const bool replaces_leaders = contains(kinds_, "cut") && contains(kinds_, "crash") && chance(40);
  set_up();
  for (std::size_t i = 0; i < rounds && !run_.over(); ++i) {
    if (!in_transaction_) sender_ = &one_of(workload_.senders);
    if (replaces_leaders && chance(80)) {
      replace_leader();
      continue;
    }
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
  for (Line line : workload_.setup) {
    auto* topic = std::any_cast<action::CreateTopic>(&line.action.facts);
    if (two_partitions && topic != nullptr && topic->name == sender_->topic) topic->partitions = 2;
    run_.play(setup_text(line));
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
  if (chance(50)) {
    send(1, partition);
  } else {
    const std::size_t records = 2 + random_.below(4);
    send(records, partition,
         sender_->transactional ? pick({"", "10ms"}) : pick({"10ms", "10ms", "200ms", "2s"}));
    if (sender_->transactional) send(1, any_partition().index);
  }
  // Or the faults would be over before slow records have left.
  if (workload_.slowness > 0s && chance(70)) {
    play_line({fmt::format("wait until acked m{}", labels_), within(0s)});
  }
}

void Schedule::send(std::size_t records, int partition, const std::string& pace) {
  if (sender_->transactional && !std::exchange(in_transaction_, true)) {
    play_line({"begin", producer()});
  }
  Texts words{"send " + producer() + " " + sender_->topic};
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
  const auto limit =
      pick<Duration>({1ms, 10ms, 100ms, 500ms, 1s, 1s, 3s, 8s, 10s, 12s, 15s, 35s, 50s});
  run_.wait(limit, [this] { return !waits_in_full_ && is_idle(); });
}

// Whether more time would change nothing: no frame is kept waiting, no client has work to do or a
// session to lose, no leader or ISR is due to change, and no record is due to expire.
bool Schedule::is_idle() {
  const auto is_slow = [](const LinkFault& link) { return link.latency >= 1s; };
  if (std::ranges::any_of(faults().links(), is_slow)) return false;
  if (faults().holds_frame(std::nullopt)) return false;
  if (in_transaction_ || run_.has_unsettled_client()) return false;
  Observer& observer = run_.observer();
  for (const TopicPartition& partition :
       observer.partitions(keys_of(observer.stage().decisions().topics))) {
    if (!changes_due(partition).empty() || !observer.ask_leader(partition)) return false;
    // A broker that has just restarted is in the ISR until its old session ends.
    for (const BrokerId broker : observer.stage().decisions().partition(partition)->isr) {
      if (!observer.stage().ask(broker, partition)) return false;
    }
    const bool may_expire = workload_.is_cleaned && partition.topic == sender_->topic;
    if (may_expire && !observer.leaders_log(partition)->data().records().empty()) return false;
  }
  return true;
}

void Schedule::repair() {
  Texts repairs;
  for (const NodeName& node : run_.nodes()) {
    if (run_.state(node) == NodeState::down) repairs.push_back("start " + node);
    if (run_.state(node) == NodeState::paused) repairs.push_back("resume " + node);
    if (run_.has_given_up(node)) repairs.push_back("crash " + node);
  }
  if (!faults().links().empty()) repairs.emplace_back("heal");
  if (faults().holds_frame(std::nullopt)) repairs.emplace_back("release");
  for (const std::string& line : repairs) {
    if (chance(70)) play_line({line});
  }
}

void Schedule::play_line(const Texts& words) {
  Texts line = split(join(words, " "), ' ');
  if (stuck_.contains(run_.draft().lines.size())) {
    if (line[0] == "stop") line[0] = "crash";  // As a supervisor does in the end.
    if (line[0] == "commit" || line[0] == "abort") line.emplace_back("&");
    if (line[0] == "flush") line = {"wait", "1s"};
  }
  run_.play(join(line, " "));
  if (run_.state(producer()) == NodeState::down) in_transaction_ = false;
}

}  // namespace minikafka::searching
