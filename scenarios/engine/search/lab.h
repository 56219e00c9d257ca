// lab.h: exercises that mark themselves.
//
// An exercise is its starting file, with comments that state its rules. The student gets the file
// without them. Ours are in scenarios/lab, and docs/teaching.md describes the rules.
//
//   it states            the student may                   it passes if
//   faults               add so many, and waits, repairs   the starting file's expectations hold
//   claims, runs, keep   add settings                      a search breaks none of those claims
//   must pass            change anything in a program      each of those commands succeeds
//   replaces, must pass  write that file of our source     they succeed in a minikafka that has it
//
// Invariant: a script must keep all of its starting file, so it cannot ask an easier question.
#pragma once

#include "scenarios/engine/search/search.h"

namespace minikafka::searching {

struct LabExercise {
  std::string name;
  std::string task;
  std::string start;        // What the student gets.
  std::vector<Line> lines;  // Of a script, those that must stay.
  std::int64_t most_faults = 0;
  Texts claims;
  std::int64_t runs = 0;
  Texts kept_settings;  // They may not be added.
  std::string replaces;
  Texts commands;
  Texts hints;
};

// Throws InputError.
[[nodiscard]] LabExercise read_exercise(const std::string& name, std::string_view text);
[[nodiscard]] std::vector<LabExercise> built_in_exercises();

// Why a script does not pass, or nothing. Throws InputError, as `explore` would.
[[nodiscard]] std::string objection_to(const Script& answer, const LabExercise& exercise,
                                       const std::function<SearchResult(const Search&)>& play);

}  // namespace minikafka::searching
