// How a trial's breach came about: the few steps of its run that concern the first of its records.
#include "scenarios/engine/runner/program_events.h"
#include "scenarios/views/story/step_builder.h"

namespace minikafka {
namespace {

// What the program did or was told, what a leader did with the record, and what the script broke.
bool belongs_in_story(const Step& step, const Run& run, bool names_record) {
  if (!step.event) {
    return step.fault && run.story[step.entry].as<Line>()->as<action::Arm>() == nullptr;
  }
  if (step.is<ProgramAdmitted>()) return true;
  if (!step.is_news || step.about() == Subject::replication) return false;
  const bool of_program = without_instance(step.event->node) == program_name;
  if (names_record && (of_program || broker_named(step.event->node).known())) return true;
  if (step.fault || step.about() == Subject::election) return true;
  return of_program && step.records.empty() &&
         step.event->body->importance() >= Importance::notable;
}

// A long list of records would hide the one that the story is about.
Step about_one(Step step, const std::string& label) {
  if (step.records.size() < 2) return step;
  const std::string few = fmt::format("{} and {} more", label, step.records.size() - 1);
  step.text = replace_all(step.text, name_values(step.records), few);
  return step;
}

}  // namespace

// Every step about the record is told. So is what stands close to one: the first fault after it,
// the next few steps, and how the instance that made it had joined.
std::vector<Breach::Step> story_of(const Run& run, const Breach& breach) {
  constexpr int steps_after = 3;
  const LabelFinder find = label_finder(run.script);
  const auto has_it = [&](const Bytes& value) {
    return contains(find(value), breach.labels.front());
  };
  std::vector<Breach::Step> steps;
  const auto tell = [&](const Step& step) {
    steps.push_back({step.time, step.who, step.text, step.fault});
  };
  std::map<NodeName, std::vector<Step>> joins;  // Those of each instance that are not told yet.
  std::optional<Step> earlier_fault;
  std::vector<Step> faults;
  int more = 0;
  bool awaits_fault = false;
  std::size_t end = 0;
  for (const Step& step : all_steps(run, Focus{})) {
    const bool names_record = std::ranges::any_of(step.records, has_it);
    if (!belongs_in_story(step, run, names_record)) continue;
    if (step.fault) faults.push_back(step);
    if (names_record) {
      if (earlier_fault) tell(*std::exchange(earlier_fault, std::nullopt));
      std::ranges::for_each(std::exchange(joins[step.who], {}), tell);
      tell(about_one(step, breach.labels.front()));
      more = steps_after;
      awaits_fault = true;
      end = steps.size();
      if (step.is<ProgramWorked>() && step.event->as<ProgramWorked>()->again) break;
    } else if (more-- > 0 || (step.fault && std::exchange(awaits_fault, false))) {
      tell(step);
      awaits_fault &= !step.fault;
    } else if (step.is<ProgramAdmitted>()) {
      std::vector<Step>& own = joins[step.who];
      if (own.size() == 2) own.erase(own.begin());
      own.push_back(step);
    } else if (step.fault) {
      earlier_fault = step;
    }
  }
  if (steps.empty()) {
    std::ranges::for_each(faults, tell);
    steps.push_back({faults.empty() ? Duration() : faults.back().time, program_name,
                     "never fetches or writes " + breach.labels.front()});
    return steps;
  }
  if (!breaks(breach.kind, "at-least-once")) steps.resize(end);
  std::ranges::stable_sort(steps, {}, &Breach::Step::time);
  return steps;
}

}  // namespace minikafka
