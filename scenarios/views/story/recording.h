// A simulated run with a snapshot of the cluster for each step, so that a view can also go back.
#pragma once

#include "scenarios/views/story/cluster_watcher.h"
#include "scenarios/views/story/step.h"

namespace minikafka {

struct RecordedStep {
  Step step;
  Moment moment;  // With what the step tells, and nothing that a later one does.
};

struct Recording {
  Run run;
  std::vector<RecordedStep> steps;
  Moment ending;
};

[[nodiscard]] Recording record_steps(const Script& script);

// A run in real time cannot be played twice, so this looks at the cluster after every entry. The
// stage must have its nodes in this process, and the story must have every detail.
class LiveRecorder {
 public:
  explicit LiveRecorder(Stage& stage) : watcher_(stage) {}

  void hear(const Entry& entry);
  [[nodiscard]] Recording finish(const Run& run) const;

 private:
  ClusterWatcher watcher_;
  std::vector<Moment> moments_;
};

}  // namespace minikafka
