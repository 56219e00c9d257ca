// comparison.h: one script under several settings.
//
// Each set of settings runs in the simulator with the same seed, so only the settings can make two
// runs differ. The result has each record's outcome in each run, and the first step that differs.
#pragma once

#include "scenarios/engine/runner/story.h"
#include "scenarios/views/reports/json.h"
#include "scenarios/views/reports/report_writer.h"

namespace minikafka {

// The values that one setting takes in turn.
using Variation = Overrides;
// Reads "[WHO:]KEY=V1,V2". Throws InputError.
[[nodiscard]] Variation parse_variation(std::string_view text);

using RecordName = std::pair<std::string, std::string>;  // Topic and label.

// One column of a comparison.
struct ComparedRun {
  std::string name;                   // A variant's, "as written", or the varied settings.
  Overrides overrides;                // How its settings differ.
  std::string refusal;                // Why Kafka forbids these settings. Then there is no run.
  std::optional<std::size_t> number;  // Its place among those that were not refused.
  Run run;
  // Where each record is in the verdict, whose order can differ from run to run.
  std::map<RecordName, std::size_t> places;

  // Null if this run never sent it.
  [[nodiscard]] const RecordVerdict* record(const RecordName& sought) const {
    return places.contains(sought) ? &run.verdict.records[places.at(sought)] : nullptr;
  }

  // The first step at which it differs from the first run. Nothing where a run has ended, and so
  // nothing in both if it never differs.
  std::optional<Step> in_first_run;
  std::optional<Step> in_this_run;
  [[nodiscard]] bool differs() const { return in_first_run || in_this_run; }
};

struct RunComparison {
  Texts conditions;  // Sentences on the settings that all runs share.
  std::vector<ComparedRun> runs;
  // A record whose outcome differs. Steps are compared from its sending on, so that small
  // differences before that do not hide the one that matters. Empty if all outcomes are the same.
  std::string first_to_differ;

  // Null if all were refused.
  [[nodiscard]] const ComparedRun* baseline() const {
    return find_by(runs, &ComparedRun::refusal, "");
  }
  [[nodiscard]] bool passed() const {
    return std::ranges::all_of(runs, &Run::passed, &ComparedRun::run);
  }
};

// `script` is as parsed. With no variations, it is compared with each of its variants; with some,
// every combination of them is, under `variant`. `fixed` applies to all. Throws InputError.
[[nodiscard]] RunComparison compare(const Script& script, const std::vector<Variation>& variations,
                                    const std::string& variant = "", const Overrides& fixed = {});

// The table of outcomes, with a column for each run.
[[nodiscard]] Table comparison_table(const RunComparison& comparison);
// That table, the steps at which the runs first differ, and what went wrong with any of them.
void print_comparison(const RunComparison& comparison, ReportWriter& out);
[[nodiscard]] JsonObject comparison_json(const RunComparison& comparison);

}  // namespace minikafka
