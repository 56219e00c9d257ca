// marking.h: marks one answer to an exercise of the lab (engine/search/lab.h).
//
//   a script    is read, and played or searched here
//   a program   is handed to the exercise's commands, such as `check`
//   a rule      (1) is built into a second minikafka, in place of our file,
//               (2) which runs the exercise's lessons and searches, until one fails,
//               (3) and then tells the story of what it has found.
//
// Invariant: a student's code runs only in another process, within a limit of time and memory.
#pragma once

#include "scenarios/commands/cli/commands.h"
#include "scenarios/engine/search/lab.h"

namespace minikafka::searching {

namespace fs = std::filesystem;

// An exercise, as the command line has named it.
struct ChosenExercise : LabExercise {
  std::string typed;
  fs::path folder;  // What {here} stands for in its commands.

  // The command that marks this file, as a shell would take it.
  [[nodiscard]] std::string command_for(const std::string& answer) const;
};

// The source tree in whose build/ this program is. Throws InputError if it is in none.
[[nodiscard]] fs::path checkout();

// Prints what it finds, and returns why the answer does not pass, or nothing. Throws InputError if
// the answer cannot be read or compiled.
[[nodiscard]] std::string mark(const ChosenExercise& exercise, const std::string& answer,
                               TextPage& page);

// Runs any command of minikafka with the student's rule, and returns its exit status.
[[nodiscard]] int run_with_rule(const ChosenExercise& exercise, const std::string& answer,
                                Texts command);

// A run of a search takes about a hundredth of a second.
[[nodiscard]] inline std::int64_t seconds_for_search(std::int64_t runs) { return 30 + runs / 20; }

struct Ended {
  int status = 0;
  std::string trouble;  // If it has crashed, or has met a limit: "crashes", and how.
  std::string output;   // With its errors.
};
// `seconds` are those of the processor, so that a busy machine gives the same mark.
[[nodiscard]] Ended run_within_limits(const Texts& command, std::int64_t seconds);

}  // namespace minikafka::searching
