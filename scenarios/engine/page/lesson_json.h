// lesson_json.h: a script's runs as the data of one page.
//
// Each run is simulated three times with the same seed: to find its steps, to take a snapshot after
// each step, and to see its frames. The JSON then holds everything that the page can show, so the
// page needs no server.
#pragma once

#include "scenarios/engine/narration/recording.h"
#include "scenarios/engine/page/choices.h"
#include "scenarios/engine/page/scene.h"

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

class LessonJson {
 public:
  // However many runs there will be, they share the room of one page. `script` must outlive it.
  LessonJson(const Script& script, std::size_t runs);

  // Adds a simulated run as a tab.
  RunSummary add(const std::string& name, const std::vector<Override>& overrides,
                 const Recording& recording);
  // For a run that cannot be played again. It has no messages and no explanations.
  RunSummary add(const std::string& name, const Recording& recording);

  // A Lesson, as web/data.js describes it.
  [[nodiscard]] json::object finish();

 private:
  void add_choices();

  json::object lesson_;
  Ballots ballots_;
  SharedParts shared_;
  std::size_t runs_;
};

// Each as a command line has it: "p:acks=1".
[[nodiscard]] json::array overrides_json(const std::vector<Override>& overrides);

}  // namespace minikafka::page
