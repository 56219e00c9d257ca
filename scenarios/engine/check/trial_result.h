// trial_result.h: what one trial shows, and which guarantee all of them together show.
//
//                               nothing duplicated, repeated    something is
//                               or done for an aborted record
//   nothing lost or skipped     exactly-once                    at-least-once
//   something is                at-most-once                    none
//
// A trial can show that a guarantee does not hold. No number of them can show that it does. One
// that stalls shows neither.
#pragma once

#include "scenarios/engine/check/trials.h"
#include "scenarios/engine/runner/story.h"

namespace minikafka {

// The usual repair for a breach, and the lesson that shows it.
struct Advice {
  std::string lesson;
  std::string repair;
};
[[nodiscard]] Advice advice_for(const std::string& kind, const ProgramTrial& trial,
                                const SeenSettings& seen);

struct Breach {
  std::string kind;  // An anomaly's word.
  Labels labels;
  Advice advice;
  struct Step {
    Duration time{};
    std::string who;
    std::string text;
    bool fault = false;
  };
  std::vector<Step> story;  // A view fills it in.
  int runs = 1;             // How many runs of the trial have had a breach of this kind.
};

[[nodiscard]] bool breaks(const std::string& anomaly, const std::string& claim);

// It is plain data, so that the process that has run the trial can hand it over.
struct TrialResult {
  std::vector<Breach> breaches;
  std::string not_applicable;  // Why, if its fault never fired.
  std::string stalled;         // Why, if the trial could not finish.
  Labels given_up;             // A producer's records that it did not promise, and did not store.
  bool did_work = false;
  bool repeats_all = false;
  bool has_order = false;    // Some key had two records, and the order of their work is known.
  std::string out_of_order;  // The first place where that order is not kept, in words.
  SeenSettings seen;
  Texts last_output;
  std::string page;
  std::string error;  // If the trial itself could not run.

  // "passed", "breached", "stalled" or "not-applicable".
  [[nodiscard]] std::string_view outcome() const;
  [[nodiscard]] bool went_wrong() const { return !breaches.empty() || !stalled.empty(); }
};

[[nodiscard]] TrialResult judge_trial(const ProgramTrial& trial, const Run& run,
                                      const Program& program);

struct Guarantee {
  bool at_least_once = true;
  bool at_most_once = true;

  [[nodiscard]] std::string_view word() const;
  [[nodiscard]] bool includes(Guarantee claim) const {
    return (at_least_once || !claim.at_least_once) && (at_most_once || !claim.at_most_once);
  }
};
// Throws InputError.
[[nodiscard]] Guarantee guarantee_named(const std::string& word);

}  // namespace minikafka
