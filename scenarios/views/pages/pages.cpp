#include "scenarios/views/pages/pages.h"

#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/embedded.h"
#include "scenarios/engine/script/glossary.h"
#include "scenarios/views/pages/lesson_json.h"
#include "scenarios/views/pages/report_json.h"

namespace minikafka::page {
namespace {

// A page that is opened from a file can import nothing, and to build one must not need Node. So
// the modules simply follow one another, and no two of them may define the same name.
std::string without_imports(std::string_view module) {
  std::string text;
  while (!module.empty()) {
    const std::string line(take_line(module));
    if (!line.starts_with("import ")) text += line + '\n';
  }
  return text;
}

}  // namespace

std::string glossary_element() {
  const json::array entries = json_array(glossary(), [](const GlossaryEntry& entry) {
    return JsonObject{{"forms", entry.forms}, {"meaning", entry.meaning}};
  });
  return R"(<script type="application/json" id="glossary">)" + json::serialize(entries) +
         "</script>\n";
}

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
  // With no "<" in it, no label can end the element that holds the data.
  html.insert(html.rfind("</body>"), glossary_element());
  fill(R"(id="data">)", replace_all(data, "<", "\\u003c"));
  fill(R"(<script type="module">)", script + start);
  fill("<style>", style);
  return html;
}

std::string lesson_data(const Script& script, const std::string& chosen,
                        const std::vector<Override>& overrides, const OnRun& on_run,
                        const Links& links) {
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
    add_all(settings, overrides);
    const Recording recording = record_steps(*configured);
    lesson.add(name.empty() ? "as written" : name, settings, recording);
    on_run(recording.run);
    if (name == chosen) shown = tabs;
    ++tabs;
  }
  JsonObject data = lesson.finish();
  data.add({{"shown", shown}, {"links", links}});
  return data.text();
}

std::string recording_page(const Recording& recording) {
  LessonJson lesson(recording.run.script, 1);
  lesson.add("your program", recording);
  return document(lesson.finish().text());
}

std::string comparison_data(const Script& script, const RunComparison& comparison) {
  LessonJson lesson(script, comparison.runs.size());
  std::vector<RunSummary> tabs;
  for (const ComparedRun& compared : comparison.runs) {
    if (!compared.refusal.empty()) continue;
    tabs.push_back(
        lesson.add(compared.name, compared.overrides, record_steps(compared.run.script)));
  }
  ReportJson report(tabs);
  print_comparison(comparison, report);
  JsonObject data = lesson.finish();
  data["comparison"] = report.finish();
  return data.text();
}

}  // namespace minikafka::page
