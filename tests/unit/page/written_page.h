// The data of a script's page, as the browser gets it.
#pragma once

#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/words/script_reader.h"
#include "scenarios/views/pages/pages.h"

namespace minikafka {

class WrittenPage {
 public:
  // `script` is configured.
  explicit WrittenPage(const Script& script)
      : data_(page::lesson_json(script, {{"run", {}, [&] { return record_steps(script); }}})) {
    for (const auto& step : steps()) entries.push_back(step.at("entry").to_number<std::size_t>());
  }
  explicit WrittenPage(std::string_view text)
      : WrittenPage(configure(parse_script(text, "test"))) {}

  [[nodiscard]] const boost::json::array& steps() const {
    return data_.at("runs").at(0).at("steps").as_array();
  }
  [[nodiscard]] const boost::json::value& question() const { return data_.at("questions").at(0); }
  [[nodiscard]] std::string caption(std::size_t step) const {
    return std::string(steps().at(step).at("text").as_string());
  }
  // The first step whose caption has these words, or else the number of steps.
  [[nodiscard]] std::size_t saying(std::string_view words) const {
    std::size_t step = 0;
    while (step < steps().size() && caption(step).find(words) == std::string::npos) ++step;
    return step;
  }
  // One of a scene's "nodes" or "partitions". Null if it is not shown.
  [[nodiscard]] const boost::json::value* part(std::size_t step, std::string_view kind,
                                               std::string_view name,
                                               std::string_view scene = "full_scene") const {
    for (const boost::json::value& place : steps().at(step).at(scene).at(kind).as_array()) {
      const boost::json::value& found = data_.at("parts").at(place.to_number<std::size_t>());
      if (found.at("name").as_string() == name) return &found;
    }
    return nullptr;
  }

  std::vector<std::size_t> entries;  // For each step, the last entry of the story that it shows.

 private:
  boost::json::object data_;
};

}  // namespace minikafka
