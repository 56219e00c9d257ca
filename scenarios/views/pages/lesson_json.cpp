#include "scenarios/views/pages/lesson_json.h"

#include <ranges>

#include "scenarios/engine/script/configure.h"
#include "scenarios/views/explain/explanation.h"
#include "scenarios/views/pages/excerpt.h"
#include "scenarios/views/pages/report_json.h"
#include "scenarios/views/reports/narrator.h"
#include "scenarios/views/reports/plots.h"
#include "scenarios/views/reports/report.h"

namespace minikafka::page {
namespace {

// Of all the runs of a page together. They keep it to a few megabytes.
constexpr std::size_t most_steps = 1500;
constexpr std::size_t most_script_lines = 2000;

JsonObject plot_json(const Plot& plot) {
  const auto row_json = [](const Plot::Row& row) {
    return JsonObject{{"name", row.producer}, {"values", row.values}};
  };
  return {
      {"title", plot.title}, {"bars", plot.has_bars}, {"rows", json_array(plot.rows, row_json)}};
}

JsonObject verdict_json(const Run& run) {
  ReportJson report;
  print_fates(run.verdict, report);
  const std::vector<Expectation> failures = run.failures();
  for (const Expectation& failed : first_of(failures, most_records_told)) {
    report.paragraph("✗ ", fmt::format("Line {}: {}", failed.line, failed.failure()), Style::bad);
  }
  const std::vector<const RecordVerdict*> records = records_in_table(run.verdict);
  const auto label = [](const RecordVerdict* record) { return label_json(record->label); };
  const auto surprise = std::ranges::find_if(records, &RecordVerdict::went_wrong);
  const auto fault_json = [](FaultOutcome fault) {
    fault.text = shorten(fault.text, 80);
    return fault;
  };
  return {{"report", std::move(report.blocks)},
          {"labels", json_array(records, label)},
          {"surprise", surprise != records.end() ? json::value(label(*surprise)) : nullptr},
          {"passed", run.passed()},
          {"plots", json_array(plots_of(run), plot_json)},
          {"meanings", meanings_of(run.verdict)},
          {"faults", json_array(first_of(run.faults, most_records_told), fault_json)},
          {"more_faults", run.faults.size() - std::min(run.faults.size(), most_records_told)}};
}

// Each explanation reads the whole story, so a long one gets few: the surprises, then one record of
// each row, and then the last records, which are those in the last picture.
json::array explanations_json(const Run& run, const RunSummary& summary) {
  const std::size_t most = std::clamp<std::size_t>(1'000'000 / run.story.size(), 4, 100);
  std::vector<const RecordVerdict*> chosen = records_in_table(run.verdict);
  std::ranges::stable_partition(chosen, &RecordVerdict::went_wrong);
  for (const RecordVerdict& record : last_of(run.verdict.records, most) | std::views::reverse) {
    if (!contains(chosen, &record)) chosen.push_back(&record);
  }
  chosen.resize(std::min(chosen.size(), most));

  Experiments experiments(run, transformed(chosen, &RecordVerdict::label));
  return json_array(chosen, [&](const RecordVerdict* record) -> JsonObject {
    const Explanation explanation = explain(experiments, *record);
    ReportJson report({summary});
    report.steps(transformed(explanation.steps, [](const Step& step) { return ToldStep{step}; }));
    return {{"label", label_json(record->label)},
            {"fate", explanation.conclusion},
            {"steps", std::move(report.blocks[0].at("steps"))}};
  });
}

JsonObject choice_json(const Choice& choice) {
  return {{"text", choice.text},
          {"labels", json_array(choice.labels, label_json)},
          {"meaning", choice.meaning}};
}

}  // namespace

LessonJson::LessonJson(const Script& script, std::size_t runs)
    : choice_maker_(script), runs_(runs) {
  json::array lines;
  for (const Line& line : script.lines) {
    // These would show the outcome too early.
    if (line.as<action::Expect>() != nullptr || line.as<action::Note>() != nullptr) continue;
    if (lines.size() == most_script_lines) break;
    lines.push_back(JsonObject{{"number", line.number}, {"text", shorten(line.text, 300)}});
  }
  std::vector<std::string> terms;
  for (const auto* more : actions_in<action::Terms>(script.lines)) add_all(terms, more->names);
  lesson_.add({{"kind", "lesson"},
               {"name", script.name.substr(script.name.rfind('/') + 1)},
               {"title", script.title},
               {"basics", focus_of(script).basics},
               {"terms", terms},
               {"script", std::move(lines)},
               {"varied", json::array()},
               {"runs", json::array()},
               {"shown", 0},
               {"links", json::array()}});
}

RunSummary LessonJson::add(const std::string& name, const Recording& recording) {
  choice_maker_.add(recording);
  Steps steps = steps_json(recording, std::max<std::size_t>(most_steps / runs_, 60), shared_);
  JsonObject run{{"name", name},
                 {"settings", ""},
                 {"sequences", steps.sequences_mattered},
                 {"more_messages", false},
                 {"verdict", verdict_json(recording.run)}};
  for (const char* list : {"overrides", "explanations", "messages"}) run[list].emplace_array();
  run["steps"] = std::move(steps.steps);
  lesson_["runs"].as_array().push_back(std::move(run));
  return std::move(steps.summary);
}

RunSummary LessonJson::add(const std::string& name, const std::vector<Override>& overrides,
                           const Recording& recording) {
  RunSummary summary = add(name, recording);
  const Frames& frames = recording.frames;
  const auto shown = first_of(frames.kept, Frames::most_kept / runs_);
  const std::string settings = overrides_text(overrides);
  json::object& run = lesson_["runs"].as_array().back().as_object();
  run["messages"] =
      json_array(shown, [&](const auto& frame) { return message_json(frame, summary); });
  run["more_messages"] = frames.more || shown.size() < frames.kept.size();
  run["explanations"] = explanations_json(recording.run, summary);
  run["settings"] = settings == name ? "" : settings;
  run["overrides"] = json_of(transformed(overrides, &Override::text));
  for (const Override& one : overrides) lesson_["varied"].as_array().emplace_back(one.key);
  return summary;
}

// The choices depend on the answers of all the runs, so they are added last.
void LessonJson::add_choices() {
  std::map<int, MultipleChoice> questions;
  std::size_t number = 0;
  for (json::value& run : lesson_["runs"].as_array()) {
    for (json::value& step : run.at("steps").as_array()) {
      json::value* ask = step.as_object().if_contains("ask");
      if (ask == nullptr) continue;
      const int line = step.at("line").to_number<int>();
      if (!questions.contains(line)) questions[line] = choice_maker_.at(line);
      ask->as_object()["choices"] = json_array(questions[line].choices, choice_json);
      ask->as_object()["right"] = questions[line].right.at(number);
    }
    ++number;
  }
}

JsonObject LessonJson::finish() {
  add_choices();
  lesson_["parts"] = std::move(shared_.parts);
  for (auto& member : lesson_) member.value() = printable_data(std::move(member.value()));
  json::object& sources = lesson_["sources"].emplace_object();  // These keep their line breaks.
  for (const std::string& path : shared_.source_files) {
    sources[path] = source_file(path);
    if (!source_file(path).starts_with("// The rule that ")) continue;
    const std::string header = path.substr(0, path.rfind('.')) + ".h";  // It explains the rule.
    sources[header] = source_file(header);
  }
  return std::move(lesson_);
}

}  // namespace minikafka::page
