// A script's runs as the data of one page. It holds all that the page can show, so the page needs
// no server.
#include "scenarios/engine/script/configure.h"
#include "scenarios/views/explain/explanation.h"
#include "scenarios/views/pages/choices.h"
#include "scenarios/views/pages/excerpt.h"
#include "scenarios/views/pages/pages.h"
#include "scenarios/views/pages/report_json.h"
#include "scenarios/views/pages/steps_json.h"
#include "scenarios/views/reports/report.h"

namespace minikafka {

BOOST_DESCRIBE_STRUCT(Plot::Row, (), (producer, median, columns))
BOOST_DESCRIBE_STRUCT(Plot, (), (title, has_bars, axis, rows))

namespace page {

BOOST_DESCRIBE_STRUCT(Choice, (), (text, labels, meaning))
BOOST_DESCRIBE_STRUCT(MultipleChoice, (), (line, choices, right))

namespace {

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
  for (const RecordVerdict& record : last_of(run.verdict.records, most) | std::views::reverse) {
    if (!contains(chosen, &record)) chosen.push_back(&record);
  }
  chosen.resize(std::min(chosen.size(), most));

  Experiments experiments(run, transformed(chosen, &RecordVerdict::label));
  return json_array(chosen, [&](const RecordVerdict* record) -> JsonObject {
    const auto [causes, steps, conclusion] = explain(experiments, *record);
    return {{"label", label_json(record->label)},
            {"surprising", record->went_wrong()},
            {"fate", conclusion},
            {"steps", json_array(steps, [](const Step& step) { return told_json({step}); })}};
  });
}

// A frame as a row of a sequence diagram.
JsonObject message_json(const RecordedFrame& frame) {
  constexpr std::size_t most_fields = 24;
  const FrameInfo& info = frame.info;
  const Field message = info.fields();
  std::vector<std::string> fields = message.lines();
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
  std::vector<std::string> varied;
  for (const Tab& tab : tabs) {
    const Recording recording = tab.record();
    outcomes.add(runs.size(), recording);
    runs.push_back(tab_json(tab, recording, tabs.size(), shared));
    add_all(varied, transformed(tab.overrides, &Override::key));
  }
  std::vector<std::string> terms;
  for (const auto* more : actions_in<action::Terms>(script.lines)) add_all(terms, more->names);
  JsonObject lesson{
      {"kind", "lesson"},        {"name", script.name.substr(script.name.rfind('/') + 1)},
      {"title", script.title},   {"basics", focus_of(script).basics},
      {"terms", terms},          {"script", script_json(script)},
      {"varied", varied},        {"questions", questions_of(outcomes)},
      {"runs", std::move(runs)}, {"parts", std::move(shared.parts)},
      {"links", Links()}};
  for (auto& member : lesson) member.value() = printable_data(std::move(member.value()));
  json::object& sources = lesson["sources"].emplace_object();  // These keep their line breaks.
  for (const std::string& path : shared.source_files) sources[path] = source_file(path);
  return lesson;
}

}  // namespace page
}  // namespace minikafka
