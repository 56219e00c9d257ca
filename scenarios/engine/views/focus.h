// What a story about groups and transactions leaves out. Their coordinators keep logs of their own,
// and each step is told by both ends, so in full it would bury the lesson.
#pragma once

#include "scenarios/engine/runner/story.h"

namespace minikafka {

class Focus {
 public:
  Focus() = default;
  explicit Focus(const Script& script);

  // In a script that has coordinators and leaves the brokers alone, replication is no news.
  [[nodiscard]] bool hides_replication() const { return hides_replication_; }
  [[nodiscard]] bool is_beside_the_point(const Event& event);

 private:
  [[nodiscard]] bool says_nothing_new(const Event& event);

  bool hides_replication_ = false;
  std::set<NodeName> jobs_;
  std::map<std::string, std::string> last_said_;  // By what it was said of.
};

}  // namespace minikafka
