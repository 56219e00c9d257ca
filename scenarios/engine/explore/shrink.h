// shrink.h: from a run that went wrong to a script that a class can read.
//
// It edits the text, replays it, and keeps the edit if the script is simpler and still breaks the
// same promise. It knows little of the language: an edit that makes no sense is refused by the
// parser. It stops when no single edit helps.
#pragma once

#include "scenarios/engine/explore/trial.h"

namespace minikafka::searching {

[[nodiscard]] Finding shrink(Finding finding, const Workload& workload);

}  // namespace minikafka::searching
