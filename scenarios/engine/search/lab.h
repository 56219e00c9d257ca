// lab.h: exercises that mark themselves.
//
//   kind                     the student may add             it passes if
//   break a guarantee        a few faults, waits, repairs    the starting file's expectations hold
//   make settings survive    settings                        a search breaks none of its claims
//   repair a program         anything                        `minikafka check` confirms its claim
//
// Invariant: a script must keep all of its starting file, so it cannot ask an easier question.
#pragma once

#include "scenarios/engine/search/search.h"

namespace minikafka::searching {

struct LabExercise {
  std::string name;  // Its starting file is lab/NAME.scenario, or lab/NAME.py.
  int most_faults = 0;
  std::vector<std::string> claims;  // With any, it is of the second kind.
  std::int64_t runs = 0;
  bool is_program = false;

  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::string task() const;
};

[[nodiscard]] const std::vector<LabExercise>& lab_exercises();
// Throws InputError.
[[nodiscard]] const LabExercise& lab_exercise_named(const std::string& name);

// Each of these three says why an answer does not pass, or is empty.
[[nodiscard]] std::string broken_rule(const LabExercise& exercise, const Script& answer);
[[nodiscard]] std::string unmet_expectation(const Script& answer);
[[nodiscard]] std::string objection_to(const SearchResult& result);

// Throws InputError, as `explore` would.
[[nodiscard]] Search search_for(const LabExercise& exercise, const Script& answer);

}  // namespace minikafka::searching
