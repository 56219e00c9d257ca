#include "scenarios/engine/page/lesson_json.h"

#include "common/base/format.h"
#include "common/base/text.h"
#include "scenarios/engine/embedded.h"
#include "scenarios/engine/explain/explanation.h"
#include "scenarios/engine/narration/report.h"
#include "scenarios/engine/page/wiretap.h"

namespace minikafka::page {
namespace {

// Of all the runs of a page together. They keep it to a few megabytes.
constexpr std::size_t most_steps = 1500;
constexpr std::size_t most_frames = 3000;
constexpr std::size_t most_script_lines = 2000;

json::value message_json(const Frame& frame, const Steps& steps) {
  constexpr std::size_t most_fields = 24;
  const FrameInfo& info = frame.info;
  const Api& api = *find_api(info.api_key);
  std::vector<std::string> fields = describe_frame(info.frame, info.direction, api, info.version);
  if (fields.size() > most_fields) {
    fields[most_fields] = fmt::format("  more_lines={}", fields.size() - most_fields);
    fields.resize(most_fields + 1);
  }
  const auto before = std::ranges::lower_bound(steps.entries, frame.entry) - steps.entries.begin();
  return json::object{{"after", std::max<std::ptrdiff_t>(before - 1, 0)},
                      {"time", to_millis(frame.time)},
                      {"from", text_json(info.from)},
                      {"to", text_json(info.to)},
                      {"api", api.name},
                      {"version", info.version},
                      {"request", info.direction == Direction::request},
                      {"fate", frame.fate},
                      {"fields", texts_json(fields)}};
}

json::value verdict_json(const Run& run, const VerdictTable& table) {
  json::array rows;
  for (const VerdictTable::Row& row : table.rows) {
    rows.push_back(json::object{{"cells", texts_json(row.cells)},
                                {"label", label_json(row.record->label)},
                                {"surprise", row.surprise}});
  }
  std::vector<std::string> failures;
  for (const Check& check : run.checks) {
    if (check.held || failures.size() == most_records_told) continue;
    failures.push_back(
        fmt::format("Line {}, {}: {}", check.line, shorten(check.text, 200), check.found));
  }
  return json::object{{"head", texts_json(table.head)},
                      {"rows", std::move(rows)},
                      {"more_rows", table.more_rows},
                      {"meanings", texts_json(table.meanings)},
                      {"failures", texts_json(failures)}};
}

// Each explanation reads the whole story, so a long one gets few: the surprises, then one record of
// each row, and then the last records, which are those on the stage at the end.
json::array explanations_json(const Run& run, const VerdictTable& table, const Steps& steps) {
  const std::size_t most = std::clamp<std::size_t>(1'000'000 / run.story.size(), 4, 100);
  std::vector<const RecordVerdict*> chosen;
  const auto choose = [&](const RecordVerdict* record) {
    if (chosen.size() < most && !contains(chosen, record)) chosen.push_back(record);
  };
  for (const VerdictTable::Row& row : table.rows) {
    if (row.surprise) choose(row.record);
  }
  for (const VerdictTable::Row& row : table.rows) choose(row.record);
  for (auto record = run.verdict.records.rbegin(); record != run.verdict.records.rend(); ++record) {
    choose(&*record);
  }

  json::array explanations;
  for (const RecordVerdict* record : chosen) {
    const Explanation explanation = explain(run, *record);
    json::array causes;
    for (const Step& step : explanation.steps) {
      causes.push_back(json::object{{"step", steps.showing(step.entry)},
                                    {"time", to_millis(step.time)},
                                    {"who", text_json(step.who)},
                                    {"text", text_json(step.text)}});
    }
    explanations.push_back(json::object{{"label", label_json(record->label)},
                                        {"fate", text_json(explanation.conclusion)},
                                        {"steps", std::move(causes)}});
  }
  return explanations;
}

}  // namespace

LessonJson::LessonJson(const Script& script, std::size_t runs) : runs_(runs) {
  json::array lines;
  for (const Line& line : script.lines) {
    // These would give the outcome away.
    if (line.as<action::Expect>() != nullptr || line.as<action::Note>() != nullptr) continue;
    if (lines.size() == most_script_lines) break;
    lines.push_back(
        json::object{{"number", line.number}, {"text", text_json(shorten(line.text, 300))}});
  }
  lesson_ = {{"kind", "lesson"},
             {"name", text_json(script.name.substr(script.name.rfind('/') + 1))},
             {"title", text_json(script.title)},
             {"script", std::move(lines)},
             {"runs", json::array()},
             {"shown", 0},
             {"links", json::array()}};
}

LessonJson::Added LessonJson::add(const std::string& name, const std::string& settings,
                                  const Script& script) {
  const Frames frames = wiretap(script, most_frames / runs_);
  const Film shot = film(script);
  Steps steps = steps_json(shot, std::max<std::size_t>(most_steps / runs_, 60), store_);
  json::array messages;
  for (const Frame& frame : frames.kept) messages.push_back(message_json(frame, steps));
  const VerdictTable table = verdict_table(shot.run.verdict);

  json::object run{{"name", text_json(name)},
                   {"settings", text_json(settings)},
                   {"sequences", steps.sequences_mattered},
                   {"more_messages", frames.more},
                   {"explanations", explanations_json(shot.run, table, steps)},
                   {"verdict", verdict_json(shot.run, table)}};
  run["steps"] = std::move(steps.steps);
  run["messages"] = std::move(messages);
  lesson_["runs"].as_array().push_back(std::move(run));
  return {shot.run.passed(), std::move(steps)};
}

json::object LessonJson::finish() {
  json::object sources;
  for (const auto& [path, content] : source_files()) {
    if (store_.source_files.contains(std::string(path))) sources[path] = content;
  }
  lesson_["sources"] = std::move(sources);
  lesson_["parts"] = std::move(store_.parts);
  return std::move(lesson_);
}

}  // namespace minikafka::page
