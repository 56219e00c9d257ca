// A whole script: its lines, the implied `settle`, the answers to its questions, and the verdict.
#include <fmt/format.h>

#include "common/base/result.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/script/checker.h"

namespace minikafka {

Run run_script(Script script, Stage& stage, Story& story) {
  if (const Line* line = first_simulator_line(script); line != nullptr && !stage.controls_power()) {
    throw InputError(fmt::format("{}:{}: only the simulator can run \"{}\"", script.name,
                                 line->number, line->text));
  }
  Run run{std::move(script)};
  Runner runner(stage, story);
  std::vector<const Line*> asked;
  bool settled = false;
  for (const Line& line : run.script.lines) {
    if (line.as<action::Ask>() != nullptr) asked.push_back(&line);
    const bool only_looks = line.as<action::Expect>() != nullptr ||
                            line.as<action::Note>() != nullptr || line.as<action::Say>() != nullptr;
    if (!only_looks) settled = line.as<action::Settle>() != nullptr;
    if (!runner.run(line)) break;
  }
  if (!settled) runner.run({0, "settle", action::Settle{}});
  runner.report_unfired(stage.faults().armed());

  if (story.wants_routine()) story.add(runner.snapshot());
  for (const Line* line : asked) {
    const action::Ask& ask = *line->as<action::Ask>();
    run.predictions.push_back(
        {line->number, ask.text, runner.answer(ask.question), runner.value(ask.question)});
  }
  run.verdict = runner.verdict();
  run.story = story.take();
  for (const Entry& entry : run.story) {
    if (const auto* check = entry.as<Check>()) run.checks.push_back(*check);
    if (const auto* remark = entry.as<Remark>()) run.remarks.push_back(remark->text);
  }
  return run;
}

Run simulate(Script script, Story::Detail detail, StoryListener* listener) {
  Story story(detail, listener);
  const std::unique_ptr<Stage> stage =
      make_simulated_stage(script.seed, detail == Story::Detail::outcome ? nullptr : &story);
  return run_script(std::move(script), *stage, story);
}

}  // namespace minikafka
