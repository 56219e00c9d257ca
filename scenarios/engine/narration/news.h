// Which events are worth a line. That depends on what the script is about: a lesson on replication
// follows each copy of a record, and one on transactions takes all that for granted.
#pragma once

#include "scenarios/engine/narration/log_memory.h"

namespace minikafka {

class News {
 public:
  explicit News(Focus focus) : focus_(std::move(focus)) {}

  // Ask about each event in turn, after `logs` has learned of it.
  [[nodiscard]] bool is_news(const Event& event, LogMemory& logs);

 private:
  [[nodiscard]] bool of_replication(const Event& event, LogMemory& logs);
  [[nodiscard]] bool of_coordination(const Event& event) const;
  [[nodiscard]] bool is_taken_for_granted(const Event& event) const;
  [[nodiscard]] bool is_said_again(const Event& event);

  Focus focus_;
  std::map<NodeName, std::string> last_said_;
  std::set<std::pair<NodeName, TopicPartition>> may_think_it_leads_;
  std::map<std::pair<NodeName, TopicPartition>, BrokerId> known_leaders_;
};

}  // namespace minikafka
