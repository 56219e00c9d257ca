// explanation.h: why a record has its fate, found by playing its script again.
//
//   causes    the fault lines are shrunk: with only these the record fares the same, and
//             without any one of them it does not                          experiments.h
//   steps     its own story in the run as written, with those faults       record_story.h
//   repairs   the smallest changes of settings under which it fares well   repairs.h
//
// Invariant: every cause and every repair that is named has been tested by a run.
#pragma once

#include "scenarios/views/explain/repairs.h"
#include "scenarios/views/reports/text_page.h"
#include "scenarios/views/story/step.h"

namespace minikafka {

struct Explanation {
  std::vector<Line> causes;
  std::vector<Step> steps;  // In the order in which they happened.
  std::string conclusion;   // "B is lost. The producer reported success, yet..."
};

// The record is one of the run's, and one that the experiments keep.
[[nodiscard]] Explanation explain(Experiments& experiments, const RecordVerdict& record);

void print_explanation(const Run& run, const RecordVerdict& record, const Explanation& explanation,
                       TextPage& page);
void print_repairs(const Run& run, const RecordVerdict& record, const Explanation& explanation,
                   const Repairs& repairs, TextPage& page);
[[nodiscard]] std::string explanation_json(const Run& run, const RecordVerdict& record,
                                           const Explanation& explanation, const Repairs& repairs);

}  // namespace minikafka
