// The groups and the open transactions of a live cluster.
#pragma once

#include "scenarios/views/pages/scene.h"

namespace minikafka::page {

class LiveCoordinators {
 public:
  explicit LiveCoordinators(Observer& observer);

  // The groups that read this topic, with their offsets in these of its partitions.
  [[nodiscard]] json::array groups_json(const std::string& topic, const Snapshot& shown,
                                        const std::set<TopicPartition>& unanswered) const;
  [[nodiscard]] json::array transactions_json() const;
  void add_commits(Scene& scene) const;

  // False if some coordinator does not answer, so that what is shown may be old or incomplete.
  bool all_answered = true;

 private:
  Coordinated stored_;
};

}  // namespace minikafka::page
