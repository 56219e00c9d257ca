// How a trial's breach came about: the few steps of its run that concern the first of its records.
#pragma once

#include "scenarios/engine/check/trial_result.h"

namespace minikafka {

[[nodiscard]] std::vector<Breach::Step> story_of(const Run& run, const Breach& breach);

}  // namespace minikafka
