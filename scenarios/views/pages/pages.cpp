#include "scenarios/views/pages/pages.h"

#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/course.h"
#include "scenarios/views/explain/explanation.h"
#include "scenarios/views/pages/excerpt.h"
#include "scenarios/views/pages/report_json.h"
#include "scenarios/views/reports/report.h"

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

// Of all the runs of a page together. They keep it to a few megabytes.
constexpr std::size_t most_steps = 1500;
constexpr std::size_t most_script_lines = 2000;

JsonObject verdict_json(const Run& run) {
  ReportJson report;
  print_fates(run.verdict, report);
  const std::vector<Expectation> failures = run.failures();
  for (const Expectation& failed : first_of(failures, most_records_told)) {
    report.paragraph("✗ ", fmt::format("Line {}: {}", failed.line, failed.failure()), Style::bad);
  }
  const auto fault_json = [](const FaultOutcome& fault) {
    return FaultOutcome{fault.line, shorten(fault.text, 80), fault.fired};
  };
  const auto label = [](const RecordVerdict* record) { return label_json(record->label); };
  return {{"report", std::move(report.blocks)},
          {"labels", json_array(records_in_table(run.verdict), label)},
          {"plots", plots_of(run, 840)},
          {"meanings", meanings_of(run.verdict)},
          {"faults", json_array(first_of(run.faults, most_records_told), fault_json)},
          {"more_faults", run.faults.size() - std::min(run.faults.size(), most_records_told)}};
}

// Each explanation reads the whole story, so a long one gets few: the surprises, then one record of
// each row, and then the last records, which are those in the last picture.
json::array explanations_json(const Run& run) {
  if (program_in(run.script) != nullptr) return {};  // It cannot be played again.
  const std::size_t most = std::clamp<std::size_t>(1'000'000 / run.story.size(), 4, 100);
  std::vector<const RecordVerdict*> chosen = records_in_table(run.verdict);
  std::ranges::stable_partition(chosen, &RecordVerdict::went_wrong);
  const auto last = last_of(run.verdict.records, most);
  for (const RecordVerdict& record : last | std::views::reverse) add_once(chosen, &record);
  chosen.resize(std::min(chosen.size(), most));

  Experiments experiments(run, transformed(chosen, &RecordVerdict::label));
  return json_array(chosen, [&](const RecordVerdict* record) -> JsonObject {
    const auto [causes, steps] = explain(experiments, *record);
    return {{"label", label_json(record->label)},
            {"surprising", record->went_wrong()},
            {"fate", conclusion_of(*record)},
            {"steps", json_array(steps, [](const Step& step) { return told_json({step}); })}};
  });
}

// A frame as a row of a sequence diagram.
JsonObject message_json(const RecordedFrame& frame) {
  constexpr std::size_t most_fields = 24;
  const FrameInfo& info = frame.info;
  const Field message = info.fields();
  Texts fields = message.lines();
  if (fields.size() > most_fields) {
    fields[most_fields] = fmt::format("  more_lines={}", fields.size() - most_fields);
    fields.resize(most_fields + 1);
  }
  return {{"entry", frame.entry},
          {"time", to_millis(frame.time)},
          {"from", info.from},
          {"to", info.to},
          {"title", fmt::format("{} v{}", info.kind(), info.version)},
          {"request", info.is_request()},
          {"fate", frame.fate},
          {"summary", shorten(frame_summary(info, message), 200)},
          {"fields", fields}};
}

// It has its share of the room, as one of so many `runs`.
JsonObject tab_json(const Tab& tab, const Recording& recording, std::size_t runs,
                    SharedParts& shared) {
  const Frames& frames = recording.frames;
  const auto messages = first_of(frames.kept, Frames::most_kept / runs);
  JsonObject run = steps_json(recording, std::max<std::size_t>(most_steps / runs, 60), shared);
  run.add({{"name", tab.name},
           {"overrides", transformed(tab.overrides, &Override::text)},
           {"defaults", own_defaults_text(recording.run.script)},
           {"messages", json_array(messages, message_json)},
           {"more_messages", frames.more || messages.size() < frames.kept.size()},
           {"explanations", explanations_json(recording.run)},
           {"verdict", verdict_json(recording.run)}});
  return run;
}

json::array script_json(const Script& script) {
  json::array lines;
  for (const Line& line : script.lines) {
    // These would show the outcome too early.
    if (line.as<action::Expect>() != nullptr || line.as<action::Note>() != nullptr) continue;
    if (lines.size() == most_script_lines) break;
    lines.push_back(JsonObject{{"number", line.number}, {"text", shorten(line.text, 300)}});
  }
  return lines;
}

}  // namespace

JsonObject lesson_json(const Script& script, const std::vector<Tab>& tabs) {
  SharedParts shared;
  Outcomes outcomes{script};
  json::array runs;
  Texts varied;
  for (const Tab& tab : tabs) {
    const Recording recording = tab.record();
    outcomes.add(runs.size(), recording);
    runs.push_back(tab_json(tab, recording, tabs.size(), shared));
    add_all(varied, transformed(tab.overrides, &Override::key));
  }
  const auto terms = flattened(actions_in<action::Terms>(script.lines), &action::Terms::names);
  JsonObject lesson{
      {"kind", "lesson"},        {"name", script.name.substr(script.name.rfind('/') + 1)},
      {"title", script.title},   {"basics", focus_of(script).basics},
      {"terms", terms},          {"script", script_json(script)},
      {"varied", varied},        {"questions", questions_json(outcomes)},
      {"runs", std::move(runs)}, {"parts", std::move(shared.parts)},
      {"links", Links()}};
  for (auto& member : lesson) member.value() = printable_data(std::move(member.value()));
  json::object& sources = lesson["sources"].emplace_object();  // These keep their line breaks.
  for (const std::string& path : shared.source_files) sources[path] = source_file(path);
  return lesson;
}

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

std::string lesson_data(const Script& script, const std::string& chosen, const Overrides& overrides,
                        const OnRun& on_run, const Links& links) {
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
