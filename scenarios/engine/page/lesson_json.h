// A script's runs as the data of one page.
#pragma once

#include "scenarios/engine/page/steps_json.h"

namespace minikafka::page {

class LessonJson {
 public:
  // However many runs there will be, they share the room of one page.
  LessonJson(const Script& script, std::size_t runs);

  struct Added {
    bool passed = false;
    Steps steps;  // Only their entries.
  };
  // Runs a configured script, and adds it as a tab.
  Added add(const std::string& name, const std::string& settings, const Script& script);

  // A Lesson, as web/data.js describes it.
  [[nodiscard]] json::object finish();

 private:
  json::object lesson_;
  Store store_;
  std::size_t runs_;
};

}  // namespace minikafka::page
