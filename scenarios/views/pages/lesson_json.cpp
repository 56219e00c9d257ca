#include "scenarios/views/pages/lesson_json.h"

#include "common/base/format.h"
#include "common/base/text.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/embedded.h"
#include "scenarios/views/explain/explanation.h"
#include "scenarios/views/pages/messages_json.h"
#include "scenarios/views/reports/verdict_table.h"

namespace minikafka::page {
namespace {

// Of all the runs of a page together. They keep it to a few megabytes.
constexpr std::size_t most_steps = 1500;
constexpr std::size_t most_script_lines = 2000;

json::value verdict_json(const Run& run, const VerdictTable& table) {
  json::array rows;
  for (const VerdictTable::Row& row : table.rows) {
    rows.push_back(json::object{{"cells", texts_json(row.cells)},
                                {"label", label_json(row.record->label)},
                                {"single", row.single},
                                {"surprise", row.surprise},
                                {"surprising_cells", json::array(row.surprising_cells.begin(),
                                                                 row.surprising_cells.end())}});
  }
  std::vector<std::string> failures;
  for (const Check& check : run.checks) {
    if (check.held || failures.size() == most_records_told) continue;
    failures.push_back(fmt::format("Line {}: {}", check.line, check.failure()));
  }
  json::array faults;
  for (const auto& [line, text, fired] : run.faults) {
    if (faults.size() == most_records_told) break;
    faults.push_back(
        json::object{{"line", line}, {"text", text_json(shorten(text, 80))}, {"fired", fired}});
  }
  const std::size_t more_faults = run.faults.size() - faults.size();
  return json::object{{"head", texts_json(table.head)},
                      {"record_column", VerdictTable::record_column},
                      {"fate_column", VerdictTable::fate_column},
                      {"rows", std::move(rows)},
                      {"more_rows", table.more_rows},
                      {"meanings", texts_json(table.meanings)},
                      {"faults", std::move(faults)},
                      {"more_faults", more_faults},
                      {"failures", texts_json(failures)}};
}

// Each explanation reads the whole story, so a long one gets few: the surprises, then one record of
// each row, and then the last records, which are those in the last picture.
json::array explanations_json(const Run& run, const VerdictTable& table,
                              const RunSummary& summary) {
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

  Labels labels;
  for (const RecordVerdict* record : chosen) labels.push_back(record->label);
  Experiments experiments(run, labels);
  json::array explanations;
  for (const RecordVerdict* record : chosen) {
    const Explanation explanation = explain(experiments, *record);
    json::array causes;
    for (const Step& step : explanation.steps) {
      causes.push_back(json::object{{"step", summary.showing(step.entry)},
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

json::array choices_json(const std::vector<Choice>& choices) {
  json::array all;
  for (const Choice& choice : choices) {
    json::array labels;
    for (const std::string& label : choice.labels) labels.push_back(label_json(label));
    all.push_back(json::object{
        {"text", choice.text}, {"labels", std::move(labels)}, {"meaning", choice.meaning}});
  }
  return all;
}

}  // namespace

json::array overrides_json(const std::vector<Override>& overrides) {
  json::array texts;
  for (const Override& one : overrides) texts.push_back(text_json(overrides_text({one})));
  return texts;
}

LessonJson::LessonJson(const Script& script, std::size_t runs) : ballots_(script), runs_(runs) {
  json::array lines;
  for (const Line& line : script.lines) {
    // These would show the outcome too early.
    if (line.as<action::Expect>() != nullptr || line.as<action::Note>() != nullptr) continue;
    if (lines.size() == most_script_lines) break;
    lines.push_back(
        json::object{{"number", line.number}, {"text", text_json(shorten(line.text, 300))}});
  }
  lesson_ = {{"kind", "lesson"},
             {"name", text_json(script.name.substr(script.name.rfind('/') + 1))},
             {"title", text_json(script.title)},
             {"script", std::move(lines)},
             {"varied", json::array()},
             {"runs", json::array()},
             {"shown", 0},
             {"links", json::array()}};
}

RunSummary LessonJson::add(const std::string& name, const Recording& recording) {
  ballots_.add(recording);
  Steps steps = steps_json(recording, std::max<std::size_t>(most_steps / runs_, 60), shared_);
  json::object run{{"name", text_json(name)},
                   {"settings", ""},
                   {"sequences", steps.sequences_mattered},
                   {"more_messages", false},
                   {"verdict", verdict_json(recording.run, verdict_table(recording.run.verdict))}};
  for (const char* list : {"overrides", "explanations", "messages"}) run[list].emplace_array();
  run["steps"] = std::move(steps.steps);
  lesson_["runs"].as_array().push_back(std::move(run));
  return std::move(steps.summary);
}

RunSummary LessonJson::add(const std::string& name, const std::vector<Override>& overrides,
                           const Recording& recording) {
  RunSummary summary = add(name, recording);
  json::object& run = lesson_["runs"].as_array().back().as_object();
  Messages messages = messages_json(recording.frames, Frames::most_kept / runs_, summary);
  run["messages"] = std::move(messages.rows);
  run["more_messages"] = messages.more;
  run["explanations"] =
      explanations_json(recording.run, verdict_table(recording.run.verdict), summary);

  const std::string settings = overrides_text(overrides);
  run["settings"] = text_json(settings == name ? "" : settings);
  run["overrides"] = overrides_json(overrides);
  for (const Override& one : overrides) lesson_["varied"].as_array().push_back(text_json(one.key));
  return summary;
}

// The choices depend on the answers of all the runs, so they are added last.
void LessonJson::add_choices() {
  std::map<std::int64_t, Ballot> ballots;
  std::size_t number = 0;
  for (json::value& run : lesson_["runs"].as_array()) {
    for (json::value& step : run.at("steps").as_array()) {
      json::value* ask = step.as_object().if_contains("ask");
      if (ask == nullptr) continue;
      const std::int64_t line = step.at("line").as_int64();
      if (!ballots.contains(line)) ballots[line] = ballots_.at(static_cast<int>(line));
      ask->as_object()["choices"] = choices_json(ballots[line].choices);
      ask->as_object()["right"] = ballots[line].right.at(number);
    }
    ++number;
  }
}

json::object LessonJson::finish() {
  add_choices();
  json::object sources;
  for (const auto& [path, content] : source_files()) {
    if (shared_.source_files.contains(std::string(path))) sources[path] = content;
  }
  lesson_["sources"] = std::move(sources);
  lesson_["parts"] = std::move(shared_.parts);
  return std::move(lesson_);
}

}  // namespace minikafka::page
