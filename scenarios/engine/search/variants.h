// The features that only some runs of a built-in workload have. With them in every run, retention
// would remove the evidence of a duplicate, and a counterexample would be harder to read.
#pragma once

#include "scenarios/engine/search/claims.h"

namespace minikafka::searching {

// Leaves out a feature that the user's settings already decide.
[[nodiscard]] std::vector<Workload> variants_of(const Workload& workload,
                                                const std::vector<Override>& settings);

}  // namespace minikafka::searching
