// comparison.h: one script under several settings.
//
// Each set of settings runs in the simulator with the same seed, so only the settings can make two
// runs differ. The result has each record's outcome in each run, and the first step that differs.
#pragma once

#include "scenarios/engine/runner/story.h"
#include "scenarios/views/reports/text_page.h"
#include "scenarios/views/story/step.h"

namespace minikafka {

// The values that one setting takes in turn.
using Variation = std::vector<Override>;
// Reads "[WHO:]KEY=V1,V2". Throws InputError.
[[nodiscard]] Variation parse_variation(std::string_view text);

using RecordName = std::pair<std::string, std::string>;  // Topic and label.

// One column of a comparison.
struct ComparedRun {
  std::string name;                 // A variant's, "as written", or the varied settings.
  std::vector<Override> overrides;  // How its settings differ.
  std::string refusal;              // Why Kafka forbids these settings. Then there is no run.
  Run run;
  // For each record of the verdict, from send() to its first callback.
  std::vector<std::optional<Duration>> waits;
  // Where each record is in the verdict, whose order can differ from run to run.
  std::map<RecordName, std::size_t> places;

  // Null if this run never sent it.
  [[nodiscard]] const RecordVerdict* record(const RecordName& sought) const;

  // The first step at which it differs from the first run. Nothing if it never does.
  struct Difference {
    std::optional<Step> in_first_run;  // Nothing where that run has ended.
    std::optional<Step> in_this_run;
  };
  std::optional<Difference> difference;
};

struct RunComparison {
  std::vector<std::string> conditions;  // Sentences on the settings that all runs share.
  std::vector<ComparedRun> runs;
  // A record whose outcome differs. Steps are compared from its sending on, so that small
  // differences before that do not hide the one that matters. Empty if all outcomes are the same.
  std::string first_to_differ;

  [[nodiscard]] const ComparedRun* baseline() const;  // Null if all were refused.
  [[nodiscard]] bool passed() const;
};

// `script` is as parsed. With no variations, it is compared with each of its variants; with some,
// every combination of them is, under `variant`. `fixed` applies to all. Throws InputError.
[[nodiscard]] RunComparison compare(const Script& script, const std::vector<Variation>& variations,
                                    const std::string& variant = "",
                                    const std::vector<Override>& fixed = {});

// The outcomes as columns of cells: what each row is about, and then one column for each run.
[[nodiscard]] std::vector<std::vector<std::string>> comparison_columns(
    const RunComparison& comparison);
// The rows of those columns in which this run has a surprising fate.
[[nodiscard]] std::vector<std::size_t> surprising_rows(const RunComparison& comparison,
                                                       const ComparedRun& compared);

// What is said below the table. The text and the page only lay it out.
struct ComparisonNotes {
  // A step of the first run, and then what other runs do in its place. Each has one or more runs.
  struct Parting {
    std::vector<const ComparedRun*> runs;
    std::optional<Step> step;  // Nothing if they have ended.
  };
  struct Remark {
    std::string margin;
    std::string text;
    bool bad = false;
  };
  std::string partings_title;
  std::vector<Parting> partings;
  std::vector<Remark> remarks;
};
[[nodiscard]] ComparisonNotes comparison_notes(const RunComparison& comparison);

void print_comparison(const RunComparison& comparison, TextPage& page);
[[nodiscard]] std::string comparison_json(const RunComparison& comparison);

}  // namespace minikafka
