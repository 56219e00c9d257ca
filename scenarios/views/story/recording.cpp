#include "scenarios/views/story/recording.h"

#include <fmt/format.h>

#include "broker/controller/controller_events.h"
#include "common/base/text.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/views/story/step_builder.h"

namespace minikafka {
namespace {

// Runs a script, and looks at the cluster at each of some entries, which are in order.
class MomentTaker final : public StoryListener {
 public:
  MomentTaker(const Script& script, std::vector<std::size_t> wanted)
      : wanted_(std::move(wanted)), stage_(make_simulated_stage(script.seed, &story_)) {
    (void)run_script(script, *stage_, story_);
    take_due();
  }

  // An event comes after its change. But a line enters the story before it acts, and it has acted
  // only when time passes or the next line comes.
  void hear(const Entry& entry) override {
    if (entry.as<Event>() == nullptr) {
      take_due();
      line_acts_ = true;
    }
    watcher_.hear(entry);
    ++entries_;
    if (!line_acts_) take_due();
  }
  void time_passes(Duration /*now*/) override {
    take_due();
    line_acts_ = false;
  }

  std::vector<Moment> moments;

 private:
  void take_due() {
    while (moments.size() < wanted_.size() && wanted_[moments.size()] < entries_) {
      moments.push_back(watcher_.look());
    }
  }

  std::vector<std::size_t> wanted_;
  std::size_t entries_ = 0;
  bool line_acts_ = false;
  Story story_{Story::Detail::everything, this};
  std::unique_ptr<Stage> stage_;
  ClusterWatcher watcher_{*stage_};
};

// A change of the ISR that has no step of its own belongs to the decision that caused it.
std::size_t last_entry_shown(const Step& step, std::size_t next_step_at, const Run& run) {
  std::size_t last = step.entry;
  for (; last + 1 < next_step_at && run.story[last + 1].time == run.story[last].time; ++last) {
    const Event* event = run.story[last + 1].as<Event>();
    if (event == nullptr || !event->is<IsrChanged>()) break;
  }
  return last;
}

}  // namespace

// Which moments matter is known only after the run. But a seed gives the same run twice, so a
// second run can stop at just those moments and look.
Recording record_steps(const Script& script) {
  Recording recording{simulate(script, Story::Detail::everything)};
  const std::size_t end = recording.run.story.size();
  std::vector<Step> steps = steps_of(recording.run);
  std::vector<std::size_t> wanted;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const std::size_t next = i + 1 < steps.size() ? steps[i + 1].first_entry : end;
    wanted.push_back(last_entry_shown(steps[i], next, recording.run));
  }
  wanted.push_back(end - 1);

  MomentTaker taker(script, std::move(wanted));
  for (std::size_t i = 0; i < steps.size(); ++i) {
    recording.steps.push_back({std::move(steps[i]), std::move(taker.moments.at(i))});
  }
  recording.ending = std::move(taker.moments.at(steps.size()));
  return recording;
}

void LiveRecorder::hear(const Entry& entry) {
  watcher_.hear(entry);
  moments_.push_back(watcher_.look());
}

Recording LiveRecorder::finish(const Run& run) const {
  Recording recording{run, {}, moments_.back()};
  for (const Step& step : steps_of(run)) {
    // A line enters the story before it acts.
    const bool is_line = run.story[step.entry].as<Line>() != nullptr;
    const std::size_t entry = std::min(step.entry + (is_line ? 1 : 0), moments_.size() - 1);
    recording.steps.push_back({step, moments_[entry]});
  }
  return recording;
}

}  // namespace minikafka
