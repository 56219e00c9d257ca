// One line of a narration: when, who, and what they did and why.
#pragma once

#include "scenarios/engine/script/script.h"

namespace minikafka {

struct Step {
  enum class Kind : std::uint8_t { deed, introduction, say, note, ask, warning, failure };

  Duration time{};
  std::string who;  // Empty for a caption, a warning or a failure.
  std::string text;
  bool fault = false;               // The script did it, and not the cluster.
  std::vector<std::string> detail;  // A frame's fields, for --wire.
  Kind kind = Kind::deed;
  // The first and the last entry that it tells, as places in Run::story.
  std::size_t first_entry = 0;
  std::size_t entry = 0;
};

// What a script's line does, in words. Nothing for one that only waits, looks or speaks.
[[nodiscard]] std::optional<Step> step_of(const Line& line, Duration time);
// What a set-up line brings in: "topic", and "orders: replicas 1,2,3".
[[nodiscard]] Step introduction(const Line& line);

// A `send` of more records than this is load: only its totals and its troubles are told.
constexpr std::size_t most_records_told = 12;

}  // namespace minikafka
