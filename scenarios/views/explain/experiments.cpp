#include "scenarios/views/explain/experiments.h"

#include "common/base/format.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/views/explain/outcome.h"

namespace minikafka {

std::string kind_of(const Event& event) {
  const TopicPartition* partition = event.body->partition();
  return event.body->type().name() + (partition != nullptr ? fmt::format(" {}", *partition) : "");
}

const RecordVerdict* Trial::find(const RecordVerdict& record) const {
  const auto found = std::ranges::find_if(records, [&](const RecordVerdict& each) {
    return each.topic == record.topic && each.label == record.label;
  });
  return found != records.end() ? &*found : nullptr;
}

Experiments::Experiments(const Run& run, Labels labels, std::function<void()> on_trial)
    : run_(run), labels_(std::move(labels)), on_trial_(std::move(on_trial)), script_(run.script) {
  std::erase_if(script_.lines, [&](const Line& line) {
    return run.stopped_at != 0 && line.number > run.stopped_at;
  });
  for (const Line& line : script_.lines) {
    if (line.is_fault()) faults_.push_back(line.number);
  }
  trials_[faults_] = trial_of(run);
}

const Trial& Experiments::with_only(const LineNumbers& faults) {
  if (!trials_.contains(faults)) {
    Script script = script_;
    std::erase_if(script.lines, [&](const Line& line) {
      return line.is_fault() && !contains(faults, line.number);
    });
    trials_[faults] = play_to_end(std::move(script)).back();
  }
  return trials_.at(faults);
}

std::vector<Trial> Experiments::with_settings(const std::vector<Override>& settings) {
  Script script = run_.script;
  apply_overrides(script.lines, settings);
  return play_to_end(std::move(script));
}

std::vector<Trial> Experiments::play_to_end(Script script) {
  std::vector<Trial> trials;
  while (true) {
    on_trial_();
    trials.push_back(trial_of(simulate(script, Story::Detail::decisions)));
    const int stop = trials.back().stopped_at;
    if (stop == run_.stopped_at || !run_.waits.contains(stop)) return trials;
    // In whole milliseconds, or no script could repeat this trial.
    std::ranges::find(script.lines, stop, &Line::number)->action =
        action::Wait{std::chrono::floor<std::chrono::milliseconds>(run_.waits.at(stop))};
  }
}

Trial Experiments::trial_of(const Run& played) const {
  Trial trial{.stopped_at = played.stopped_at};
  for (const RecordVerdict& record : played.verdict.records) {
    if (contains(labels_, record.label)) trial.records.push_back(record);
    if (record.went_wrong()) trial.harmed.insert(record.label);
  }
  for (const Entry& entry : played.story) {
    const Event* event = entry.as<Event>();
    if (event != nullptr && !entry.during_setup) trial.kinds.insert(kind_of(*event));
  }
  return trial;
}

}  // namespace minikafka
