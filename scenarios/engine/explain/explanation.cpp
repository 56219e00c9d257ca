// Each event that touches the record is a clue, and so is the fault or the decision behind that
// event. The clues that say least about its fate are then left out.
#include "scenarios/engine/explain/explanation.h"

#include "scenarios/engine/explain/clues.h"
#include "scenarios/engine/narration/report.h"

namespace minikafka {

void Clues::keep(const Step* step, Weight weight) {
  if (step == nullptr) return;
  const auto same = std::ranges::find_if(clues_, [&](const Clue& clue) {
    return clue.step.who == step->who && clue.step.text == step->text;
  });
  if (same == clues_.end()) return clues_.push_back({*step, weight});
  same->weight = std::max(same->weight, weight);
}

void Clues::keep_again(const Trace& trace, std::string_view remark) {
  Step step = trace.step;
  step.text += remark;
  keep(&step, Weight::decisive);
}

std::vector<Step> Clues::weightiest() {
  constexpr std::array<std::size_t, 3> room{5, 6, 8};  // The steps that each weight may fill.
  std::ranges::sort(clues_, {}, [](const Clue& clue) { return clue.step.entry; });
  for (const Weight weight : {Weight::routine, Weight::context, Weight::decisive}) {
    while (clues_.size() > room.at(static_cast<std::size_t>(weight))) {
      const auto slight = std::ranges::find(clues_, weight, &Clue::weight);
      if (slight == clues_.end()) break;
      clues_.erase(slight);
    }
  }
  std::vector<Step> steps;
  for (const Clue& clue : clues_) steps.push_back(clue.step);
  return steps;
}

Explanation explain(const Run& run, const RecordVerdict& record) {
  // Once an input is safely in its log, the question is what the applications did with it.
  const bool is_input = record.fate == Fate::stored && !record.outputs.empty();
  Clues clues;
  if (is_input) find_application_clues(Trail(run, record, true), record, clues);
  if (clues.weightiest().empty()) find_log_clues(Trail(run, record, false), record, clues);

  std::string conclusion = meaning(record);
  if (conclusion.empty()) {
    conclusion = "stored once, as its producer was told.";
    for (const Arrivals& output : record.outputs) {
      if (!output.known || output.times != 1) continue;
      conclusion += output.is_service
                        ? " " + output.place + " has charged for it once."
                        : " The committed output in " + output.place + " has it once.";
    }
  }
  return {clues.weightiest(), record.label + " is " + conclusion};
}

}  // namespace minikafka
