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
#include "scenarios/views/reports/json.h"
#include "scenarios/views/reports/report_writer.h"

namespace minikafka {

struct Explanation {
  std::vector<Line> causes;
  std::vector<Step> steps;  // In the order in which they happened.
  std::string conclusion;   // "B is lost. The producer reported success, yet..."
};

// The record is one of the run's, and one that the experiments keep.
[[nodiscard]] Explanation explain(Experiments& experiments, const RecordVerdict& record);

// Several topics may have one with this label. Throws InputError if none has.
[[nodiscard]] std::vector<const RecordVerdict*> records_labelled(const Run& run,
                                                                 const std::string& label);

void print_explanation(const Run& run, const RecordVerdict& record, const Explanation& explanation,
                       ReportWriter& out);
// It ends with the command that tests the first repair further, unless the reader has no terminal.
void print_repairs(const Run& run, const RecordVerdict& record, const Explanation& explanation,
                   const Repairs& repairs, ReportWriter& out, bool with_command = true);
[[nodiscard]] JsonObject explanation_json(const RecordVerdict& record,
                                          const Explanation& explanation, const Repairs& repairs);

}  // namespace minikafka
