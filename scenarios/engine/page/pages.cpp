#include "scenarios/engine/page/pages.h"

#include <boost/json/serialize.hpp>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "common/base/format.h"
#include "common/base/result.h"
#include "scenarios/engine/lessons.h"
#include "scenarios/engine/page/document.h"
#include "scenarios/engine/page/lesson_json.h"
#include "scenarios/engine/script/checker.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/tour/tour.h"

namespace minikafka::page {
namespace {

void save(const std::string& path, const std::string& html) {
  std::ofstream file(path, std::ios::binary);
  file << html << std::flush;
  if (!file) throw InputError(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
}

void save(const std::string& path, const json::object& data) {
  save(path, document(json::serialize(data)));
}

json::value link_json(std::string_view text, const std::string& href) {
  return json::object{{"text", text}, {"href", href}};
}

struct Tabs {
  json::object lesson;
  bool passed = false;
};

Tabs tabs_of(const Script& script, const std::string& chosen,
             const std::vector<Override>& overrides) {
  (void)configure(script, chosen, overrides);  // What is wrong with the chosen run is an error.
  std::vector<action::Variant> variants = script.variants;
  variants.insert(variants.begin(), action::Variant{});
  LessonJson lesson(script, variants.size());
  std::size_t tabs = 0;
  std::size_t shown = 0;
  bool passed = false;
  for (auto& [name, settings] : variants) {
    std::optional<Script> configured;
    try {
      configured = configure(script, name, overrides);
    } catch (const InputError&) {
      continue;  // Another variant is at odds with --set.
    }
    settings.insert(settings.end(), overrides.begin(), overrides.end());
    const auto added =
        lesson.add(name.empty() ? "as written" : name, overrides_text(settings), *configured);
    if (name == chosen) std::tie(shown, passed) = std::pair(tabs, added.passed);
    ++tabs;
  }
  Tabs result{lesson.finish(), passed};
  result.lesson["shown"] = shown;
  return result;
}

}  // namespace

bool write_lesson(const std::string& path, const Script& script, const std::string& variant,
                  const std::vector<Override>& overrides) {
  const Tabs tabs = tabs_of(script, variant, overrides);
  save(path, tabs.lesson);
  return tabs.passed;
}

void write_comparison(const std::string& path, const Script& script, const Contrast& contrast) {
  const std::vector<std::vector<std::string>> cells = contrast_columns(contrast);
  LessonJson lesson(script, contrast.trials.size());
  json::array columns;
  std::int64_t runs = 0;
  for (const Trial& trial : contrast.trials) {
    const std::string settings = overrides_text(trial.overrides);
    json::object column{{"name", text_json(trial.name)},
                        {"refusal", text_json(trial.refusal)},
                        {"cells", texts_json(cells[columns.size() + 1])},
                        {"run", -1},
                        {"parting", -1}};
    if (trial.refusal.empty()) {
      const Steps steps =
          lesson.add(trial.name, settings == trial.name ? "" : settings, trial.run.script).steps;
      column["run"] = runs++;
      // The first run's step is the one at which the earliest of the others leaves it.
      std::optional<std::size_t> entry;
      if (trial.parting && trial.parting->ours) entry = trial.parting->ours->entry;
      for (const Trial& other : contrast.trials) {
        if (&trial != contrast.baseline() || !other.parting || !other.parting->theirs) continue;
        entry = std::min(entry.value_or(SIZE_MAX), other.parting->theirs->entry);
      }
      if (entry) column["parting"] = steps.showing(*entry);
      column["ends_early"] = trial.parting && !trial.parting->ours;
    }
    columns.push_back(std::move(column));
  }
  json::object data = lesson.finish();
  data["comparison"] =
      json::object{{"head", texts_json(cells[0])}, {"columns", std::move(columns)}};
  save(path, data);
}

void write_course(const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    throw InputError(fmt::format("cannot make the folder {}: {}", folder, error.message()));
  }

  const std::vector<Lesson>& lessons = all_lessons();
  json::array index;
  for (std::size_t i = 0; i < lessons.size(); ++i) {
    const Lesson& lesson = lessons[i];
    const Script script = parse_script(lesson.text, lesson.name);
    json::object data = tabs_of(script, "", {}).lesson;
    json::array& links = data["links"].as_array();
    links.push_back(link_json("All lessons", "index.html"));
    if (const auto chapters = chapters_of(lesson.name); !chapters.empty()) {
      links.push_back(link_json("Tour", "tour.html#" + chapters.front()->id));
    }
    if (i + 1 < lessons.size()) links.push_back(link_json("Next", lessons[i + 1].name + ".html"));
    save(folder + "/" + lesson.name + ".html", data);

    json::array variants;
    for (const action::Variant& variant : script.variants) variants.emplace_back(variant.name);
    index.push_back(json::object{{"name", lesson.name},
                                 {"part", lesson.part},
                                 {"title", script.title},
                                 {"variants", std::move(variants)}});
  }
  save(folder + "/tour.html", tour_html(true));
  save(folder + "/index.html", json::object{{"kind", "course"}, {"lessons", std::move(index)}});
}

}  // namespace minikafka::page
