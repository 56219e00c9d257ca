// step_builder.h: the story of a lesson, or of a live cluster: the steps that a person wants to
// read.
//
// A run has far more events than that. So the builder
//
//   drops    those that are no news;
//   counts   those of a large `send`:    "reports success for m1..m500"
//   folds    retries that end alike:     "has tried 7 more times, with the same result"
//   joins    those that belong together: "brokers 2,3 copy A"
//
// A later event may still change the last steps, so the caller takes them when they are finished.
#pragma once

#include <unordered_set>

#include "scenarios/engine/check/trial_result.h"
#include "scenarios/views/story/step.h"

namespace minikafka {

class StepBuilder {
 public:
  explicit StepBuilder(const Focus& focus) : focus_(focus) {}

  enum class Use : std::uint8_t { dropped, counted, told };

  // Takes each entry of a story in turn.
  Use hear(const Entry& entry);

  // The steps that nothing after `now` can be joined to.
  [[nodiscard]] std::vector<Step> take_finished(Duration now);
  [[nodiscard]] bool ends_in_caption() const {
    return !steps_.empty() && steps_.back().kind != Step::Kind::event;
  }
  // All steps, with the totals of what was being counted.
  [[nodiscard]] std::vector<Step> take_all();

 private:
  void remember(const Line& line);
  Use hear_event(Step step);
  Use count_load(const Step& step);
  [[nodiscard]] bool fold_repeat(const Step& step);
  [[nodiscard]] bool join_with_last(const Step& step);
  void add(Step step);
  void close_counts();

  Focus focus_;
  MakeStep make_step_ = step_maker(focus_);
  std::unordered_set<std::string> load_;
  std::set<NodeName> restarted_;  // Those whose earlier process may still be in a group.

  std::vector<Step> steps_;
  bool may_join_ = false;  // Whether more may join the last step.
  BrokerIds last_brokers_;

  std::set<std::string> told_;  // What would be a repeat.
  std::vector<Step> attempt_;   // A retry that has so far gone as an earlier one did.
  std::map<std::string, std::pair<Step, int>> retries_;  // By producer: the last, how many.
  // The runs of outcomes under load, by client and ending. Each has a text such as "reports success
  // for", which its records and that ending will follow.
  std::map<std::pair<std::string, std::string>, Step> totals_;
};

// The steps of a run that was recorded with Story::Detail::everything.
[[nodiscard]] std::vector<Step> steps_of(const Run& run);
// All of them in their full words, or only those that are not minor.
[[nodiscard]] std::vector<Step> steps_shown(std::vector<Step> steps, bool all);

// How a trial's breach came about: the few steps of its run that concern the first of its records.
[[nodiscard]] std::vector<Breach::Step> story_of(const Run& run, const Breach& breach);

}  // namespace minikafka
