// lesson_json.h: a script's runs as the data of one page.
//
// The JSON holds everything that the page can show, so the page needs no server.
#pragma once

#include "scenarios/views/pages/choices.h"
#include "scenarios/views/pages/steps_json.h"

namespace minikafka::page {

class LessonJson {
 public:
  // However many runs there will be, they share the room of one page. `script` must outlive it.
  LessonJson(const Script& script, std::size_t runs);

  // Adds a simulated run as a tab.
  RunSummary add(const std::string& name, const std::vector<Override>& overrides,
                 const Recording& recording);
  // For a run that cannot be played again. It has no messages and no explanations.
  RunSummary add(const std::string& name, const Recording& recording);

  // A Lesson, as web/page/data.js describes it.
  [[nodiscard]] JsonObject finish();

 private:
  void add_choices();

  JsonObject lesson_;
  ChoiceMaker choice_maker_;
  SharedParts shared_;
  std::size_t runs_;
};

}  // namespace minikafka::page
