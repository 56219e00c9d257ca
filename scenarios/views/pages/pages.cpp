#include "scenarios/views/pages/pages.h"

#include <boost/json/serialize.hpp>

#include <sstream>

#include "common/base/result.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/embedded.h"
#include "scenarios/engine/script/lessons.h"
#include "scenarios/engine/script/script_reader.h"
#include "scenarios/views/pages/lesson_json.h"

namespace minikafka::page {
namespace {

// A page opened from a file can import nothing. So the modules are joined into one.
std::string without_imports(std::string_view module) {
  std::istringstream lines{std::string(module)};
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("import ")) text += line + '\n';
  }
  return text;
}

// With no "<" in it, no label can end the element that holds the data.
std::string without_tags(std::string_view json) {
  std::string text;
  for (const char letter : json) {
    letter == '<' ? text += "\\u003c" : text += letter;
  }
  return text;
}

json::array links_json(const Links& links) {
  json::array array;
  for (const auto& [text, href] : links) {
    array.push_back(json::object{{"text", text}, {"href", href}});
  }
  return array;
}

json::object tabs_of(const Script& script, const std::string& chosen,
                     const std::vector<Override>& overrides, const OnRun& on_run) {
  (void)configure(script, chosen, overrides);  // What is wrong with the chosen run is an error.
  std::vector<action::Variant> variants = script.variants;
  variants.insert(variants.begin(), action::Variant{});
  LessonJson lesson(script, variants.size());
  std::size_t tabs = 0;
  std::size_t shown = 0;
  for (auto& [name, settings] : variants) {
    std::optional<Script> configured;
    try {
      configured = configure(script, name, overrides);
    } catch (const InputError&) {
      continue;  // Another variant conflicts with --set.
    }
    settings = not_replaced(settings, overrides);
    settings.insert(settings.end(), overrides.begin(), overrides.end());
    const Recording recording = record_steps(*configured);
    lesson.add(name.empty() ? "as written" : name, settings, recording);
    on_run(recording.run);
    if (name == chosen) shown = tabs;
    ++tabs;
  }
  json::object data = lesson.finish();
  data["shown"] = shown;
  return data;
}

// A run that was not refused has a tab.
struct ComparedTab {
  std::size_t number = 0;
  RunSummary summary;
};
using ComparedTabs = std::map<const ComparedRun*, ComparedTab>;

json::value parting_json(const ComparisonNotes::Parting& parting, const ComparedTabs& tabs) {
  json::array runs;
  for (const ComparedRun* compared : parting.runs) {
    const auto& [number, summary] = tabs.at(compared);
    // The same step may be at another place in each run's story.
    const std::optional<Step>& own =
        compared->difference ? compared->difference->in_this_run : parting.step;
    runs.push_back(
        json::object{{"run", number}, {"step", summary.showing(own ? own->entry : SIZE_MAX)}});
  }
  const Step step = parting.step.value_or(Step{.text = "nothing more happens"});
  return json::object{{"runs", std::move(runs)},
                      {"time", parting.step ? to_millis(step.time) : -1},
                      {"who", text_json(step.who)},
                      {"text", text_json(step.text)}};
}

}  // namespace

std::string document(std::string_view data) {
  std::string html;
  std::string style;
  std::string script;
  std::string start;
  for (const auto& [path, content] : page_files()) {
    if (path.ends_with(".html")) html = content;
    if (path.ends_with(".css")) style += content;
    if (path.ends_with(".js")) {
      (path.ends_with("/main.js") ? start : script) += without_imports(content);
    }
  }
  // From the last to the first, so that nothing is sought in what has been put in.
  const auto fill = [&](std::string_view tag, const std::string& content) {
    html.insert(html.find(tag) + tag.size(), content);
  };
  fill(R"(id="data">)", without_tags(data));
  fill(R"(<script type="module">)", script + start);
  fill("<style>", style);
  return html;
}

std::string lesson_data(const Script& script, const std::string& variant,
                        const std::vector<Override>& overrides, const OnRun& on_run) {
  return json::serialize(tabs_of(script, variant, overrides, on_run));
}

std::string recording_page(const Recording& recording) {
  LessonJson lesson(recording.run.script, 1);
  lesson.add("your program", recording);
  return document(json::serialize(lesson.finish()));
}

std::string comparison_data(const Script& script, const RunComparison& comparison) {
  const std::vector<std::vector<std::string>> cells = comparison_columns(comparison);
  LessonJson lesson(script, comparison.runs.size());
  ComparedTabs tabs;
  json::array columns;
  for (const ComparedRun& compared : comparison.runs) {
    const std::vector<std::size_t> surprises = surprising_rows(comparison, compared);
    json::object column{{"name", text_json(compared.name)},
                        {"overrides", overrides_json(compared.overrides)},
                        {"cells", texts_json(cells[columns.size() + 1])},
                        {"surprises", json::array(surprises.begin(), surprises.end())},
                        {"run", -1}};
    if (compared.refusal.empty()) {
      const std::size_t number = tabs.size();
      column["run"] = number;
      tabs[&compared] = {
          number, lesson.add(compared.name, compared.overrides, record_steps(compared.run.script))};
    }
    columns.push_back(std::move(column));
  }

  const ComparisonNotes notes = comparison_notes(comparison);
  json::array partings;
  for (const auto& parting : notes.partings) partings.push_back(parting_json(parting, tabs));
  json::array remarks;
  for (const auto& [margin, text, bad] : notes.remarks) {
    remarks.push_back(json::object{{"text", text_json(margin + text)}, {"bad", bad}});
  }
  json::object data = lesson.finish();
  data["comparison"] = json::object{{"conditions", texts_json(comparison.conditions)},
                                    {"head", texts_json(cells[0])},
                                    {"columns", std::move(columns)},
                                    {"partings_title", text_json(notes.partings_title)},
                                    {"partings", std::move(partings)},
                                    {"remarks", std::move(remarks)}};
  return json::serialize(data);
}

std::string linked_lesson_page(const Script& script, const Links& links) {
  json::object data = tabs_of(script, "", {}, [](const Run&) {});
  data["links"] = links_json(links);
  return document(json::serialize(data));
}

std::string course_index_page(const Links& links) {
  json::array index;
  for (const Lesson& lesson : all_lessons()) {
    const Script script = parse_script(lesson.text, lesson.name);
    json::array variants;
    for (const action::Variant& variant : script.variants) variants.emplace_back(variant.name);
    index.push_back(json::object{{"name", lesson.name},
                                 {"part", lesson.part},
                                 {"title", script.title},
                                 {"variants", std::move(variants)}});
  }
  return document(json::serialize(json::object{
      {"kind", "course"}, {"lessons", std::move(index)}, {"links", links_json(links)}}));
}

}  // namespace minikafka::page
