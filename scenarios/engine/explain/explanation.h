// Why a record has its fate, in about five steps, for any script.
#pragma once

#include "scenarios/engine/narration/step.h"
#include "scenarios/engine/runner/story.h"

namespace minikafka {

struct Explanation {
  std::vector<Step> steps;  // In the order in which they happened.
  std::string conclusion;   // "B is lost. The producer reported success, yet..."
};

// The run must have been recorded with Story::Detail::everything.
[[nodiscard]] Explanation explain(const Run& run, const RecordVerdict& record);

}  // namespace minikafka
