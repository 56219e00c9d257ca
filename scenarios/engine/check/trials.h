// trials.h: the scenarios that `minikafka check` runs a program through.
//
// They are the files in scenarios/trials, with a folder for each role. A processor gets a
// consumer's trials too. The files speak of the topics orders and receipts, and of the labels m1,
// m2 and so on. With several topics, each gets what the script sends to orders.
//
// A file tells of itself in comments, each with a list of words:
//
//   # needs: transactions    what a program must do, or the fault has nothing to act on
//   # tests: refusal         what a breach here points to, by which repairs.cpp chooses its advice
#pragma once

#include "scenarios/engine/runner/program.h"

namespace minikafka {

struct ProgramTrial {
  std::string name;
  std::string text;  // With the user's topics, and labels that no other run has.
  Script script;

  [[nodiscard]] bool says(const std::string& heading, const std::string& word) const {
    return std::ranges::any_of(split(text, '\n'), [&](const std::string& line) {
      return line.starts_with("# " + heading + ":") && contains(split(line, ' '), word);
    });
  }
  [[nodiscard]] bool tests(const std::string& word) const { return says("tests", word); }
};

struct TrialTopics {
  int partitions = 3;
  bool have_keys = true;
};

// The first is the one without a fault.
[[nodiscard]] std::vector<ProgramTrial> trials_for(const action::AddProgram& program,
                                                   TrialTopics topics, std::uint64_t seed);

// Why such a program gives the trial's fault nothing to act on. Empty if it may.
[[nodiscard]] std::string why_not_applicable(const ProgramTrial& trial, const SeenSettings& seen,
                                             bool has_effects);

}  // namespace minikafka
