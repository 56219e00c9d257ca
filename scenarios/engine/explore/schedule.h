// schedule.h: makes up a script, a line at a time, while a trial plays it.
//
// Most bugs live in windows of a millisecond, which random times would seldom hit. So a schedule
// looks at the cluster as it goes, and often waits for a step of the protocol before it strikes.
// Each run draws on only some kinds of fault, because one kind tends to undo what another sets up.
#pragma once

#include "common/runtime/random.h"
#include "scenarios/engine/explore/trial.h"

namespace minikafka::searching {

// Reads a list such as "crash,cut". Throws InputError.
[[nodiscard]] std::vector<std::string> fault_kinds_in(const std::string& list);
// Those that Kafka promises to survive: all but power-off.
[[nodiscard]] std::vector<std::string> default_fault_kinds();

class Schedule {
 public:
  Schedule(Trial& trial, const Workload& workload, Random random)
      : trial_(trial), workload_(workload), random_(random) {}

  // Plays the set-up, and then the workload with this many faults. Ends with every node started.
  void play(const std::vector<std::string>& kinds, std::size_t faults);

 private:
  // The workload and the passing of time, in schedule.cpp.
  void set_up();
  void work();
  void send(std::size_t records, int partition, const std::string& pace = "");
  void end_transaction();
  void linger();
  void repair();

  // In strikes.cpp.
  void await_moment();
  void await_change(const TopicPartition& partition);
  void strike();
  void strike_nodes(const std::string& kind);
  void strike_link(const std::string& kind);
  void strike_frame(const std::string& kind);
  [[nodiscard]] NodeName victim();
  [[nodiscard]] NodeName any_broker();
  [[nodiscard]] TopicPartition any_partition();

  // The words of a braced list are worked out in order, so every compiler draws the same numbers.
  void say(const std::vector<std::string>& words);
  [[nodiscard]] bool chance(std::size_t percent) { return random_.below(100) < percent; }
  template <class Item = std::string>
  [[nodiscard]] Item pick(const std::vector<Item>& items) {
    return items[random_.below(items.size())];
  }
  [[nodiscard]] bool is_running(const NodeName& node) const {
    return trial_.state(node) == Stage::State::running;
  }

  Trial& trial_;
  const Workload& workload_;
  Random random_;
  std::vector<std::string> kinds_;
  int partitions_ = 1;
  int labels_ = 0;
  bool in_transaction_ = false;
};

}  // namespace minikafka::searching
