// The ways in which a script might be made simpler. None touches a setting that the user gave.
#pragma once

#include "scenarios/engine/explore/trial.h"

namespace minikafka::searching {

// Lines count most, then words, and then how far the numbers are from round ones.
[[nodiscard]] std::array<std::size_t, 3> complexity(const Draft& draft);

// One partition, the default seed.
[[nodiscard]] std::vector<Draft> whole_script_edits(const Draft& draft);
// Fewer words in a line, a rounder duration, two lines made one.
[[nodiscard]] std::vector<Draft> line_edits(const Draft& draft);
// Without two lines at once; or without one, and with two brokers changing places after it.
[[nodiscard]] std::vector<Draft> bold_edits(const Draft& draft);

// With its records named A, B, C, in the order in which they are sent.
[[nodiscard]] Draft with_plain_labels(Draft draft);

}  // namespace minikafka::searching
