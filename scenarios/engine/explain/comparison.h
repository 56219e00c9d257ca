// One script under several settings: how each run ended, and where the runs part.
#pragma once

#include "scenarios/engine/narration/step.h"
#include "scenarios/engine/narration/text_page.h"
#include "scenarios/engine/runner/story.h"

namespace minikafka {

// The values that one setting takes in turn.
using Variation = std::vector<Override>;
// Reads "[WHO:]KEY=V1,V2". Throws InputError.
[[nodiscard]] Variation parse_variation(std::string_view text);

using RecordName = std::pair<std::string, std::string>;  // Topic and label.

struct Trial {
  std::string name;                 // A variant's, "as written", or the varied settings.
  std::vector<Override> overrides;  // What sets it apart.
  std::string refusal;              // Why Kafka forbids these settings. Then there is no run.
  Run run;
  // For each record of the verdict, from send() to its first callback.
  std::vector<std::optional<Duration>> waits;
  // Where each record is in the verdict, whose order can differ from run to run.
  std::map<RecordName, std::size_t> places;

  // Null if this run never sent it.
  [[nodiscard]] const RecordVerdict* record(const RecordName& sought) const;

  // The first step at which it differs from the first trial that ran. Nothing if it never does.
  struct Parting {
    std::optional<Step> theirs;  // Nothing where that run has ended.
    std::optional<Step> ours;
  };
  std::optional<Parting> parting;
};

struct Contrast {
  std::vector<Override> fixed;  // What applies to all.
  std::vector<Trial> trials;
  // A record whose outcome differs. Partings are sought from its sending on, so that a
  // warm-up does not hide them. Empty if all fare alike.
  std::string first_to_differ;

  [[nodiscard]] const Trial* baseline() const;  // Null if all were refused.
  [[nodiscard]] bool passed() const;
};

// `script` is as parsed. With no variations, it is compared with each of its variants; with some,
// every combination of them is, under `variant`. `fixed` applies to all. Throws InputError.
[[nodiscard]] Contrast compare(const Script& script, const std::vector<Variation>& variations,
                               const std::string& variant = "",
                               const std::vector<Override>& fixed = {});

// The outcomes as columns of cells: what each row is about, and then one column for each trial.
[[nodiscard]] std::vector<std::vector<std::string>> contrast_columns(const Contrast& contrast);
void print_contrast(const Contrast& contrast, TextPage& page);
[[nodiscard]] std::string contrast_json(const Contrast& contrast);

}  // namespace minikafka
