#include "scenarios/views/explain/experiments.h"

#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/script/configure.h"

namespace minikafka {

std::string kind_of(const Event& event) {
  const TopicPartition* partition = event.body->partition();
  return event.body->type().name() + (partition != nullptr ? fmt::format(" {}", *partition) : "");
}

const RecordVerdict* Rerun::find(const RecordVerdict& record) const {
  const auto name = [](const RecordVerdict& each) { return std::tie(each.topic, each.label); };
  return find_by(records, name, name(record));
}

Experiments::Experiments(const Run& run, Labels labels, std::function<void()> on_rerun)
    : run_(run), labels_(std::move(labels)), on_rerun_(std::move(on_rerun)), script_(run.script) {
  std::erase_if(script_.lines, [&](const Line& line) {
    return run.stopped_at != 0 && line.number > run.stopped_at;
  });
  Focus focus = focus_of(run.script);
  focus.on_numbers = focus.on_retries = true;
  steps_ = all_steps(run, focus);
  faults_ = transformed(filtered(script_.lines, &Line::is_fault), &Line::number);
  reruns_[faults_] = rerun_of(run);
}

const Rerun& Experiments::with_only(const LineNumbers& faults) {
  if (!reruns_.contains(faults)) {
    Script script = script_;
    std::erase_if(script.lines, [&](const Line& line) {
      return line.is_fault() && !contains(faults, line.number);
    });
    reruns_[faults] = play_to_end(std::move(script)).back();
  }
  return reruns_.at(faults);
}

std::vector<Rerun> Experiments::with_settings(const std::vector<Override>& settings) {
  Script script = run_.script;
  apply_overrides(script.lines, settings);
  return play_to_end(std::move(script));
}

std::vector<Rerun> Experiments::play_to_end(Script script) {
  std::vector<Rerun> reruns;
  while (true) {
    on_rerun_();
    reruns.push_back(rerun_of(simulate(script, Story::Detail::decisions)));
    const int stop = reruns.back().stopped_at;
    if (stop == run_.stopped_at || !run_.waits.contains(stop)) return reruns;
    // In whole milliseconds, or no script could repeat this rerun.
    const action::Wait wait{std::chrono::floor<std::chrono::milliseconds>(run_.waits.at(stop))};
    find_by(script.lines, &Line::number, stop)->action = {wait, perform};
  }
}

Rerun Experiments::rerun_of(const Run& played) const {
  Rerun rerun{.stopped_at = played.stopped_at};
  for (const RecordVerdict& record : played.verdict.records) {
    if (contains(labels_, record.label)) rerun.records.push_back(record);
    if (record.went_wrong()) rerun.harmed.insert(record.label);
  }
  for (const Entry& entry : played.story) {
    const Event* event = entry.as<Event>();
    if (event != nullptr && !entry.during_setup) rerun.kinds.insert(kind_of(*event));
  }
  return rerun;
}

}  // namespace minikafka
