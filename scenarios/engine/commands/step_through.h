// `run --step`: shows a walk's screens, and turns them at each key on standard input.
#pragma once

#include "scenarios/engine/narration/recording.h"

namespace minikafka {

// Returns at `q`, or when the input ends. Without a terminal, screens follow one another.
void step_through(StepViewer& viewer);

}  // namespace minikafka
