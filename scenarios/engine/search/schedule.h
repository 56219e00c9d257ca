// schedule.h: makes up a script, a line at a time, while a SearchRun plays it.
//
// Most bugs live in windows of a millisecond, which random times would seldom hit. So a schedule
// looks at the cluster as it goes, and often waits for a step of the protocol before a fault.
// If a workload's records are slow, as under a long linger.ms, it waits that much longer for them.
// Each run draws on only some kinds of fault, because one kind tends to undo what another sets up.
//
// Most of a run's cost is the traffic of an idle cluster. A long wait is there to outlast a
// timeout, so it ends once no timeout is ahead. One run in five waits in full, in case idleness
// matters.
#pragma once

#include "scenarios/engine/search/search_run.h"

namespace minikafka::searching {

// Reads a list such as "crash,cut". Throws InputError.
[[nodiscard]] Texts fault_kinds_in(const std::string& list);
// Those that Kafka promises to survive: all but power-off.
[[nodiscard]] Texts default_fault_kinds();

class Schedule {
 public:
  // The lines at the places in `stuck` are known not to finish, and are changed so that they do.
  Schedule(SearchRun& run, const Workload& workload, Random random,
           std::set<std::size_t> stuck = {})
      : run_(run), workload_(workload), random_(random), stuck_(std::move(stuck)) {}

  // Plays the set-up, and then the workload with this many faults. Ends with every node started.
  // It leaves out the kinds that have nothing to act on, and throws InputError if none is left.
  void play(Texts kinds, std::size_t rounds);

 private:
  // The workload and the passing of time.
  void set_up();
  void work();
  void send(std::size_t records, int partition, const std::string& pace = "");
  void end_transaction();
  void wait_a_while();
  [[nodiscard]] bool is_idle();
  void repair();

  // When a fault comes, at which node, and which one. These are in schedule_faults.cpp.
  void await_moment();
  [[nodiscard]] Texts changes_due(const TopicPartition& partition);
  void inject_fault();
  void replace_leader();
  void inject_node_fault(const std::string& kind);
  void inject_link_fault(const std::string& kind);
  void inject_message_fault(const std::string& kind);
  [[nodiscard]] NodeName any_target();
  [[nodiscard]] NodeName any_broker();

  // A record may just have missed one round of a slow reader, and so take twice its usual time.
  [[nodiscard]] std::string within(Duration usual) const {
    return "within " + duration_text(usual + 2 * workload_.slowness);
  }
  [[nodiscard]] TopicPartition any_partition() {
    return {sender_->topic, static_cast<std::int32_t>(random_.below(partitions()))};
  }
  // A set-up line may have failed.
  [[nodiscard]] int partitions() {
    return std::max(static_cast<int>(run_.observer().partitions(sender_->topic).size()), 1);
  }
  [[nodiscard]] const Faults& faults() { return run_.observer().stage().faults(); }
  [[nodiscard]] const NodeName& producer() const { return sender_->producer; }

  // The words of a braced list are worked out in order, so every compiler draws the same numbers.
  void play_line(const Texts& words);
  [[nodiscard]] bool chance(std::size_t percent) { return random_.below(100) < percent; }
  template <class Item = std::string>
  [[nodiscard]] Item pick(const std::vector<Item>& items) {
    return items[random_.below(items.size())];
  }
  // The same, but it draws no number when there is no choice.
  template <class Item>
  [[nodiscard]] const Item& one_of(const std::vector<Item>& items) {
    return items[items.size() > 1 ? random_.below(items.size()) : 0];
  }
  [[nodiscard]] bool is_running(const NodeName& node) const {
    return run_.state(node) == NodeState::running;
  }

  SearchRun& run_;
  const Workload& workload_;
  Random random_;
  std::set<std::size_t> stuck_;
  Texts kinds_;
  const Workload::Sender* sender_ = &workload_.senders.front();
  int labels_ = 0;
  bool in_transaction_ = false;
  bool waits_in_full_ = false;
};

}  // namespace minikafka::searching
