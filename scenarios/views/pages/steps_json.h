// steps_json.h: the steps of one run, each with its caption, its picture and its line of source.
#pragma once

#include "scenarios/views/pages/scene.h"
#include "scenarios/views/story/recording.h"

namespace minikafka::page {

// What the runs of one page share. Most steps change little, so each part is written only once.
struct SharedParts {
  json::array parts;
  std::map<std::string, std::size_t> places;
  std::set<std::string> source_files;
};

struct RunSummary {
  std::vector<std::size_t> entries;  // For each step, the last entry that it shows.

  // The first step that shows this entry of the story.
  [[nodiscard]] std::size_t showing(std::size_t entry) const {
    return std::min<std::size_t>(std::ranges::lower_bound(entries, entry) - entries.begin(),
                                 entries.size() - 1);
  }
};

struct Steps {
  json::array steps;
  RunSummary summary;
  bool sequences_mattered = false;
};

// What a lesson's page and the live page both show of a step.
[[nodiscard]] JsonObject caption_json(const Step& step);

// A run of more than `most` steps keeps those nearest to its ends, its faults and its captions.
[[nodiscard]] Steps steps_json(const Recording& recording, std::size_t most, SharedParts& shared);

// A frame as a row of a sequence diagram: its fields, and the few words that fit on its arrow.
//
// `summary` is of the same run's steps. The row names the step that it follows.
[[nodiscard]] JsonObject message_json(const RecordedFrame& frame, const RunSummary& summary);

}  // namespace minikafka::page
