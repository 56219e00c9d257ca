#include "scenarios/views/pages/pages.h"

#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/course.h"
#include "scenarios/views/pages/excerpt.h"
#include "scenarios/views/pages/report_json.h"

namespace minikafka::page {
namespace {

// A page that is opened from a file can import nothing, and to build one must not need Node. So
// the modules simply follow one another, and no two of them may define the same name.
std::string joined_files(std::string_view ending) {
  const auto stays = [](const std::string& line) { return !line.starts_with("import "); };
  std::string text;
  for (const auto& [path, content] : page_files()) {
    if (path.ends_with(ending)) text += join(filtered(lines_in(content), stays), "\n") + "\n";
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

// With no "<" in it, no label can end the element that holds the data.
std::string document(std::string_view data) {
  return fmt::format(
      fmt::runtime(content_of(page_files(), "page.html")), fmt::arg("style", joined_files(".css")),
      fmt::arg("script", joined_files(".js")), fmt::arg("data", replace_all(data, "<", "\\u003c")),
      fmt::arg("glossary", glossary_element()));
}

std::string lesson_data(const Script& script, const std::string& chosen,
                        const std::vector<Override>& overrides, const OnRun& on_run,
                        const Links& links) {
  (void)configure(script, chosen, overrides);  // What is wrong with the chosen run is an error.
  std::vector<action::Variant> variants = script.variants;
  variants.insert(variants.begin(), action::Variant{});
  std::vector<Tab> tabs;
  for (const action::Variant& variant : variants) {
    try {
      const auto record = [&on_run, configured = configure(script, variant.name, overrides)] {
        Recording recording = record_steps(configured);
        on_run(recording.run);
        return recording;
      };
      const std::string name = variant.name.empty() ? "as written" : variant.name;
      tabs.push_back({name, not_replaced(variant.overrides, overrides), record});
      add_all(tabs.back().overrides, overrides);
    } catch (const InputError&) {
      continue;  // Another variant conflicts with --set.
    }
  }
  JsonObject data = lesson_json(script, tabs);
  data.add({{"shown", printable(chosen)}, {"links", links}});
  return data.text();
}

std::string recording_page(const Recording& recording) {
  const Tab only{.name = "your program", .record = [&] { return recording; }};
  return document(lesson_json(recording.run.script, {only}).text());
}

std::string comparison_data(const Script& script, const RunComparison& comparison) {
  std::vector<Tab> tabs;
  for (const ComparedRun& each : comparison.runs) {
    const auto record = [&each] { return record_steps(each.run.script); };
    if (each.number) tabs.push_back({each.name, each.overrides, record});
  }
  ReportJson report;
  print_comparison(comparison, report);
  JsonObject data = lesson_json(script, tabs);
  data["comparison"] = report.finish();
  return data.text();
}

}  // namespace minikafka::page
