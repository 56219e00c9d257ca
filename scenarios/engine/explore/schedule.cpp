#include "scenarios/engine/explore/schedule.h"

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

void Schedule::play(const std::vector<std::string>& kinds, std::size_t faults) {
  while (kinds_.empty()) {
    std::ranges::copy_if(kinds, std::back_inserter(kinds_), [&](auto&) { return chance(50); });
  }
  set_up();
  for (std::size_t i = 0; i < faults && !trial_.over(); ++i) {
    await_moment();
    strike();
    if (chance(60)) work();
    if (chance(50)) linger();
    if (chance(30)) work();
    if (chance(50)) repair();
    if (chance(30)) work();
  }
  if (chance(50)) linger();
  trial_.revive();
  if (trial_.state("p") == Stage::State::paused) say({"resume p"});
  work();
  if (in_transaction_) end_transaction();
}

void Schedule::set_up() {
  partitions_ = chance(workload_.transactional ? 70 : 35) ? 2 : 1;
  for (const std::string& line : workload_.setup) {
    say({line, partitions_ > 1 && line.starts_with("topic orders") ? "partitions=2" : ""});
  }
  // Most runs meet their faults with a producer that the brokers already know.
  if (chance(30)) return;
  for (int partition = 0; partition < partitions_; ++partition) send(1, partition);
  say({"flush p"});
}

void Schedule::work() {
  if (!is_running("p")) return;
  if (in_transaction_ && chance(45)) {
    end_transaction();
    if (chance(50)) return;
  }
  const int partition = any_partition().index;
  // Paced records are separate batches, so several are in flight when a fault strikes.
  if (chance(50)) return send(1, partition);
  const std::size_t records = 2 + random_.below(4);
  send(records, partition,
       workload_.transactional ? pick({"", "10ms"}) : pick({"10ms", "10ms", "200ms", "2s"}));
  if (workload_.transactional) send(1, any_partition().index);
}

void Schedule::send(std::size_t records, int partition, const std::string& pace) {
  if (workload_.transactional && !std::exchange(in_transaction_, true)) say({"begin p"});
  std::vector<std::string> words{"send p orders"};
  while (words.size() <= records) words.push_back("m" + std::to_string(++labels_));
  if (partitions_ > 1) words.push_back("partition=" + std::to_string(partition));
  if (!pace.empty()) words.push_back("every=" + pace);
  say(words);
}

void Schedule::end_transaction() {
  in_transaction_ = false;
  const bool commit = chance(70);
  if (!commit && chance(60)) say({"wait 100ms"});  // Or there is nothing in the log to abort.
  say({commit ? "commit p" : "abort p", chance(60) ? "&" : ""});
}

// The longer waits outlast a broker's session (9s), a request (30s) and a follower's lag (45s).
void Schedule::linger() {
  say({"wait", pick({"1ms", "10ms", "100ms", "500ms", "1s", "1s", "3s", "8s", "10s", "12s", "15s",
                     "35s", "50s"})});
}

void Schedule::repair() {
  std::vector<std::string> repairs;
  for (const NodeName& node : trial_.nodes()) {
    if (trial_.state(node) == Stage::State::down) repairs.push_back("start " + node);
    if (trial_.state(node) == Stage::State::paused) repairs.push_back("resume " + node);
    if (trial_.has_given_up(node)) repairs.push_back("crash " + node);
  }
  const Faults& faults = trial_.observer().stage().faults();
  if (!faults.links().empty()) repairs.emplace_back("heal");
  if (faults.holds_frame(std::nullopt)) repairs.emplace_back("release");
  for (const std::string& line : repairs) {
    if (chance(70)) say({line});
  }
}

void Schedule::say(const std::vector<std::string>& words) {
  trial_.play(join(split(join(words, " "), ' '), " "));
  if (trial_.state("p") == Stage::State::down) in_transaction_ = false;
}

}  // namespace minikafka::searching
