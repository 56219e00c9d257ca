// --on and --kafka-home: where a script runs.
#pragma once

#include "common/cli/command.h"
#include "scenarios/engine/runner/story.h"

namespace minikafka {

[[nodiscard]] std::vector<Flag> stage_flags();

// Runs the script on the stage that the arguments name. `listener` may be null. A real stage leaves
// no process and no folder behind, but for Kafka's logs after a failure.
[[nodiscard]] Run run_on_chosen_stage(const Arguments& arguments, Script script,
                                      Story::Detail detail, StoryListener* listener);

}  // namespace minikafka
