#include "scenarios/views/story/recording.h"

#include "broker/controller/controller_events.h"
#include "scenarios/engine/runner/runner.h"

namespace minikafka {
namespace {

Recording play(const Script& script, const std::set<std::size_t>& totals,
               std::set<std::size_t>& missed) {
  Recorder recorder(script, totals);
  Story story(Story::Detail::everything, &recorder);
  const std::unique_ptr<Stage> stage = make_simulated_stage(script.seed, &story);
  Frames frames;
  stage->faults().show_wire = true;
  story.on_frame = [&](const Entry& entry, std::size_t place) {
    frames.hear(entry, place);
    stage->faults().show_wire = !frames.more;
  };
  Recording recording = recorder.finish(run_script(script, *stage, story), &missed);
  recording.frames = std::move(frames);
  return recording;
}

}  // namespace

void Recorder::hear(const Entry& entry) {
  const Event* event = entry.as<Event>();
  if (event == nullptr) {
    look();
    line_acts_ = true;
  }
  watcher_->hear(entry);
  const std::size_t place = entries_++;
  const StepBuilder::Use use = builder_.hear(entry);
  const bool is_counted =
      use == StepBuilder::Use::counted && (!totals_ || totals_->contains(place));
  if (use == StepBuilder::Use::told || is_counted) {
    due_.push_back(place);
    open_at_ = entry.time;
  } else if (event == nullptr || !event->is<IsrChanged>() || open_at_ != entry.time) {
    open_at_.reset();
  } else if (due_.empty()) {
    // A change of the ISR that has no step of its own belongs to the decision that caused it.
    due_.push_back(moments_.rbegin()->first);
  }
  if (!line_acts_) look();
}

void Recorder::time_passes(Duration /*now*/) {
  look();
  line_acts_ = false;
}

void Recorder::end() {
  look();
  ending_ = watcher_->look();
}

void Recorder::look() {
  for (const std::size_t entry : std::exchange(due_, {})) moments_[entry] = watcher_->look();
}

Recording Recorder::finish(Run run, std::set<std::size_t>* missed) {
  Recording recording{std::move(run), {}, std::move(ending_)};
  for (Step& step : builder_.take_all()) {
    if (missed != nullptr && !moments_.contains(step.entry)) missed->insert(step.entry);
    Moment& moment = moments_[step.entry];
    recording.steps.push_back({std::move(step), std::move(moment)});
  }
  return recording;
}

// A script is played once, unless it has totals. Where those end is known only afterwards, and a
// seed gives the same run twice.
Recording record_steps(const Script& script) {
  std::set<std::size_t> totals;
  Recording recording = play(script, {}, totals);
  return totals.empty() ? std::move(recording) : play(script, std::set(totals), totals);
}

}  // namespace minikafka
