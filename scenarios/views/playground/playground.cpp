#include "scenarios/views/playground/playground.h"

#include <boost/json/parse.hpp>

#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/embedded.h"
#include "scenarios/engine/words/commands.h"
#include "scenarios/views/explain/explanation.h"
#include "scenarios/views/pages/pages.h"
#include "scenarios/views/pages/report_json.h"
#include "scenarios/views/reports/report.h"

namespace minikafka::playground {
namespace {

struct Request {
  json::object fields;
  const Progress& progress;

  [[nodiscard]] std::string text(std::string_view key) const {
    return fields.contains(key) ? std::string(fields.at(key).as_string()) : "";
  }

  [[nodiscard]] Script script() const {
    Script parsed = parse_script(text("text"), text("name"));
    for (const Line& line : parsed.lines) {
      if (line.as<action::AddProgram>() == nullptr) continue;
      throw ScriptMistake(parsed.name, line.number,
                          "a browser cannot start your program; save this script, and use "
                          "\"minikafka run FILE -- COMMAND\"");
    }
    return parsed;
  }
  [[nodiscard]] Script variant() const { return configure(script(), text("variant")); }
};

JsonObject tables(const Request& /*request*/) {
  json::object lessons;
  for (const Lesson& lesson : all_lessons()) lessons[lesson.name] = lesson.text;
  return {{"lessons", lessons},
          {"commands", json_array(script_commands(), &ScriptCommand::word)},
          {"keywords", ScriptReader().vocabulary()},
          {"claims", names_of(all_claims())},
          {"empty_page", page::document("")},
          {"most_bytes", script_limits::file_bytes}};
}

JsonObject suggest(const Request& request) {
  const auto option = [](const Suggestion& each) {
    return JsonObject{{"label", each.word}, {"detail", each.detail}, {"info", each.help}};
  };
  return {{"options", json_array(suggestions_after(request.text("text")), option)}};
}

// How one variant ends, in a few words, and the records that one could ask about.
JsonObject ending_of(const Run& run) {
  constexpr std::size_t most_labels = 100;
  auto records = transformed(run.verdict.records, [](const auto& record) { return &record; });
  const auto harmed = [](const RecordVerdict* record) { return record->went_wrong(); };
  const auto others = std::ranges::stable_partition(records, harmed);
  std::ranges::stable_partition(others, [](const auto* record) { return has_trouble(*record); });
  Labels labels;
  for (const RecordVerdict* record : records) {
    if (labels.size() == most_labels) break;
    if (!contains(labels, record->label)) labels.push_back(record->label);
  }

  std::string summary = "No record is sent.";
  if (!records.empty()) {
    summary = has_trouble(*records[0]) ? conclusion_of(*records[0]) : "No record has any trouble.";
  }
  const std::ptrdiff_t count = others.begin() - records.begin();
  if (count > 1) summary += " In all, " + std::to_string(count) + " records are harmed.";
  const auto failure = [](const Expectation& failed) {
    return JsonObject{{"line", failed.line}, {"text", printable(failed.failure())}};
  };
  return {{"variant", run.script.variant},
          {"summary", printable(summary)},
          {"harmed", count > 0},
          {"labels", labels},
          {"failures", json_array(run.failures(), failure)}};
}

JsonObject play(const Request& request) {
  json::array endings;
  const std::string data = page::lesson_data(
      request.script(), "", {}, [&](const Run& run) { endings.push_back(ending_of(run)); });
  return {{"data", data}, {"endings", std::move(endings)}};
}

JsonObject compare_runs(const Request& request) {
  const Script script = request.script();
  const auto variations = transformed(split(request.text("vary"), ' '), parse_variation);
  return {{"data", page::comparison_data(script, compare(script, variations))}};
}

JsonObject explain_record(const Request& request) {
  const std::string label = request.text("label");
  const Run run = simulate(request.variant(), Story::Detail::everything);
  std::int64_t reruns = 0;
  Experiments experiments(run, {label}, [&] { request.progress(++reruns); });
  page::ReportJson report;
  for (const RecordVerdict* record : records_labelled(run, label)) {
    const Explanation explanation = explain(experiments, *record);
    print_explanation(run, *record, explanation, report);
    print_repairs(run, *record, explanation, find_repairs(experiments, *record), report);
  }
  return {{"report", report.finish()}};
}

JsonObject explore(const Request& request) {
  using namespace searching;
  Search search{.runs = to_number("the number of runs", request.text("runs"), 1, INT32_MAX)};
  search.workloads = {
      workload_of_script(request.variant(), split(request.text("claim"), ','), search.faults)};
  Searcher searcher(search);
  while (const std::optional<std::int64_t> number = searcher.next_run()) {
    searcher.report(*number, searcher.play(*number));
    request.progress(searcher.runs_counted());
  }
  const SearchResult result = searcher.shrunk_result();
  page::ReportJson report;
  print_plan(search, report);
  print_result(result, report);
  json::object found;
  if (result.finding) {
    found["counterexample"] = result.finding->script();
  } else {
    for (const auto& [name, known] : result.known) found[name] = known.first.script();
  }
  return {{"report", report.finish()}, {"found", std::move(found)}};
}

}  // namespace

std::string answer(std::string_view request, const Progress& progress) {
  static const std::map<std::string, JsonObject (*)(const Request&)> actions{
      {"tables", tables},        {"suggest", suggest},        {"play", play},
      {"compare", compare_runs}, {"explain", explain_record}, {"explore", explore}};
  json::object reply;
  try {
    const Request parsed{json::parse(request).as_object(), progress};
    reply = actions.at(parsed.text("action"))(parsed);
  } catch (const ScriptMistake& mistake) {
    reply = {{"error", mistake.reason}, {"line", mistake.line}};
  } catch (const std::bad_alloc&) {
    reply = {{"error",
              "this script needs more memory than the playground has; save it, and use \"minikafka "
              "run FILE\""}};
  } catch (const std::exception& error) {
    reply = {{"error", error.what()}};
  }
  return json::serialize(reply);
}

}  // namespace minikafka::playground
