// A run in the simulator with a picture of the cluster for each step, for views that can rewind.
#pragma once

#include "scenarios/engine/narration/step.h"
#include "scenarios/engine/runner/story.h"

namespace minikafka {

struct Scene {
  Step step;
  Snapshot cluster;  // As observed right after the step.
};

struct Film {
  Run run;
  std::vector<Scene> scenes;
};

[[nodiscard]] Film film(const Script& script);

}  // namespace minikafka
