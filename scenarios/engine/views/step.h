// One line of a narration: when, who, and what they did and why.
#pragma once

#include "scenarios/engine/script/script.h"

namespace minikafka {

struct Step {
  Duration time{};
  std::string who;
  std::string text;
  bool fault = false;               // The script did it, and not the cluster.
  std::vector<std::string> detail;  // A frame's fields, for --wire.
};

// What a script's line does, in words. Nothing for one that only waits, looks or speaks.
[[nodiscard]] std::vector<Step> steps_of(const Line& line, Duration time);
// What a set-up line brings in: "topic", and "orders: replicas 1,2,3".
[[nodiscard]] Step introduction(const Line& line);

// A `send` of more records than this is load: only its totals and its troubles are told.
constexpr std::size_t most_records_told = 12;

}  // namespace minikafka
