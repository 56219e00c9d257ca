// A film as the steps of a page, each with its caption, its picture and its line of source.
#pragma once

#include "scenarios/engine/narration/film.h"
#include "scenarios/engine/page/scene_json.h"

namespace minikafka::page {

// What the runs of one page share. Most steps change little, so each part is written only once.
struct Store {
  json::array parts;
  std::map<std::string, std::size_t> places;
  std::set<std::string> source_files;
};

struct Steps {
  json::array steps;
  std::vector<std::size_t> entries;  // For each step, the last entry that it shows.
  bool sequences_mattered = false;

  // The first step that shows this entry of the story.
  [[nodiscard]] std::size_t showing(std::size_t entry) const {
    return std::min<std::size_t>(std::ranges::lower_bound(entries, entry) - entries.begin(),
                                 entries.size() - 1);
  }
};

// A film of more than `most` steps keeps those nearest its ends, its faults and its captions.
[[nodiscard]] Steps steps_json(const Film& film, std::size_t most, Store& store);

}  // namespace minikafka::page
