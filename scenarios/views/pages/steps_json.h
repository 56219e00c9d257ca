// steps_json.h: the steps of one run, each with its caption, its picture and its line of source.
#pragma once

#include "scenarios/views/reports/json.h"
#include "scenarios/views/story/recording.h"

namespace minikafka::page {

// What the runs of one page share. Most steps change little, so each part is written only once.
struct SharedParts {
  json::array parts;
  std::map<std::string, std::size_t> places;
  std::set<std::string> source_files;
};

// What a lesson's page and the live page both show of a step.
[[nodiscard]] JsonObject caption_json(const Step& step);

// The `steps` and `sequences` of a Run. One of more than `most` steps keeps those nearest to its
// ends, its faults and its captions.
[[nodiscard]] JsonObject steps_json(const Recording& recording, std::size_t most,
                                    SharedParts& shared);

}  // namespace minikafka::page
