// step_builder.h: from a story to the steps that a person wants to read.
//
// A run has far more events than that. So the builder
//
//   drops    those that the EventFilter refuses;
//   counts   those of a large `send`:    "reports success for m1..m500"
//   folds    retries that end alike:     "has tried 7 more times, with the same result"
//   joins    those that belong together: "brokers 2,3 copy A"
//
// A later event may still change the last steps, so the caller takes them when they are finished.
#pragma once

#include <unordered_set>

#include "scenarios/engine/runner/story.h"
#include "scenarios/views/story/event_steps.h"
#include "scenarios/views/story/step.h"

namespace minikafka {

class StepBuilder {
 public:
  explicit StepBuilder(const Focus& focus) : focus_(focus), filter_(focus) {}

  // Takes each entry of a story in turn.
  void hear(const Entry& entry);

  // The steps that nothing after `now` can be joined to.
  [[nodiscard]] std::vector<Step> take_finished(Duration now);
  [[nodiscard]] bool ends_in_caption() const {
    return !steps_.empty() && steps_.back().kind != Step::Kind::event;
  }
  // All steps, with the totals of what was being counted.
  [[nodiscard]] std::vector<Step> take_all();

 private:
  // A run of outcomes under load, such as "reports success for" and the records.
  struct Total {
    Step step;
    std::string ending;
    Labels labels;
  };

  void hear(const Line& line, Duration time);
  void hear(const Event& event, const Entry& entry);
  [[nodiscard]] Step placed(Step step) const;
  [[nodiscard]] bool is_load(const Labels& labels) const;
  void count_load(const Event& event, const Step& step, const Labels& labels);
  [[nodiscard]] bool fold_repeat(const Event& event, const Step& step);
  [[nodiscard]] bool join_with_last(const Event& event, const Step& step);
  void add(Step step);
  void close_counts();

  Focus focus_;
  EventFilter filter_;
  std::size_t place_ = 0;  // Of the entry being heard.
  KnownLogs logs_;
  std::unordered_set<std::string> load_;
  std::set<NodeName> restarted_;  // Those whose earlier process may still be in a group.

  std::vector<Step> steps_;
  std::optional<Event> last_;  // The event behind the last step, if more may join it.
  Labels last_labels_;
  BrokerIds last_brokers_;

  std::set<std::string> told_;  // What would be a repeat.
  std::vector<Step> attempt_;   // A retry that has so far gone as an earlier one did.
  std::map<std::string, std::pair<Step, int>> retries_;  // By producer: the last, how many.
  std::vector<Total> totals_;
};

// The steps of a run that was recorded with Story::Detail::everything.
[[nodiscard]] std::vector<Step> steps_of(const Run& run);

}  // namespace minikafka
