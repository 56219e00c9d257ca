// How a trial's breach came about: the few steps of its run that concern the first of its records.
#include "scenarios/views/story/step_builder.h"

namespace minikafka {
namespace {

// What the program did or was told, what a leader did with the record, and what the script broke.
bool belongs_in_story(const Step& step, const Run& run, bool names_record) {
  if (!step.event) {
    return step.fault && run.story[step.entry].as<Line>()->as<action::Arm>() == nullptr;
  }
  if (!step.is_news || step.about() == Subject::replication) return false;
  const bool of_program = step.event->node == program_name;
  if (names_record && (of_program || broker_named(step.event->node).known())) return true;
  if (step.fault || step.about() == Subject::election) return true;
  return (of_program || step.about() == Subject::offsets) && step.records.empty() &&
         step.event->body->importance() >= Importance::notable;
}

}  // namespace

// The steps about the record, with the faults, commits and exits among them. A record that is
// missing needs some of those that follow too.
std::vector<Breach::Step> story_of(const Run& run, const Breach& breach) {
  constexpr std::size_t most_steps = 14;
  const LabelFinder find = label_finder(run.script);
  const auto has_it = [&](const Bytes& value) {
    return contains(find(value), breach.labels.front());
  };
  std::vector<Breach::Step> steps;
  std::size_t end = 0;
  for (const Step& step : all_steps(run, Focus{})) {
    const bool names_record = !step.fault && std::ranges::any_of(step.records, has_it);
    if (!belongs_in_story(step, run, names_record)) continue;
    if (steps.empty() && step.event && !names_record) continue;
    steps.push_back({step.time, step.who, step.text, step.fault});
    if (names_record) end = steps.size();
  }
  const bool is_missing = breaks(breach.kind, "at-least-once");
  steps.resize(std::min(steps.size(), is_missing ? end + 6 : end));
  if (steps.size() > most_steps) {
    steps.erase(steps.begin() + most_steps / 2 + 1, steps.end() - most_steps / 2);
    steps[most_steps / 2].who = steps[most_steps / 2].text = "...";
  }
  return steps;
}

}  // namespace minikafka
