// explanation.h: why a record has its fate, found by playing its script again.
//
//   causes    the fault lines are shrunk: with only these the record fares the same, and
//             without any one of them it does not                          experiments.h
//   steps     its own story in the run as written, with those faults       record_story.cpp
//   repairs   the smallest changes of settings under which it fares well   repairs.cpp
//
// Invariant: every cause and every repair that is named has been tested by a run.
#pragma once

#include "scenarios/views/explain/experiments.h"
#include "scenarios/views/reports/json.h"
#include "scenarios/views/reports/report_writer.h"

namespace minikafka {

struct Explanation {
  std::vector<Line> causes;
  std::vector<Step> steps;  // In the order in which they happened.
};

// The record is one of the run's, and one that the experiments keep.
[[nodiscard]] Explanation explain(Experiments& experiments, const RecordVerdict& record);

// Its steps.
[[nodiscard]] std::vector<Step> story_of(Experiments& experiments, const RecordVerdict& record,
                                         const LineNumbers& causes);

enum class Part : std::uint8_t { none, routine, turn, own };

// Gives the part that an event has in one record's story. Call it for each event in turn, with the
// records that the event names.
using Follow = std::function<Part(const Event& event, const Labels& named)>;
[[nodiscard]] Follow follower_of(const Run& run, const RecordVerdict& record);

struct Repair {
  Overrides settings;
  RecordVerdict record;  // Under them.
  Texts side_effects;    // What else they switch on or off.
  Texts costs;           // The guarantees that they give up.
  Labels harms;          // Other records, which only these settings harm.
};

struct Repairs {
  std::vector<Repair> found;  // The best come first.
  std::int64_t tried = 0;
  // Single changes that `run --set` cannot show to work, by the `wait until` that then gives up.
  std::vector<std::pair<Override, int>> unfinished;
};

// What a setting such as "commit=before" gives up. Empty if it gives up no guarantee.
[[nodiscard]] std::string cost_of(const std::string& setting);

// Tries nothing for a record that has no trouble.
[[nodiscard]] Repairs find_repairs(Experiments& experiments, const RecordVerdict& record);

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
