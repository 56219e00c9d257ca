#include "scenarios/views/playground/playground.h"
#include "scenarios/engine/search/search.h"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "common/base/text.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/script/commands.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/lessons.h"
#include "scenarios/views/explain/explanation.h"
#include "scenarios/views/explain/outcome.h"
#include "scenarios/views/pages/pages.h"
#include "scenarios/views/pages/scene.h"
#include "scenarios/views/playground/suggestions.h"
#include "scenarios/views/reports/search_report.h"

namespace minikafka::playground {
namespace {

namespace json = boost::json;
using page::text_json;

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

TextPage page_into(json::array& paragraphs) {
  return TextPage([&](const std::string& margin, const std::string& text, TextPage::Style style) {
    constexpr std::array names{"plain", "strong", "faint", "good", "bad", "question"};
    paragraphs.push_back(json::object{
        {"margin", margin}, {"text", text}, {"style", names.at(static_cast<int>(style))}});
  });
}

json::object tables(const Request& /*request*/) {
  json::object lessons;
  for (const Lesson& lesson : all_lessons()) lessons[lesson.name] = lesson.text;
  json::array commands;
  for (const ScriptCommand& command : script_commands()) commands.emplace_back(command.word);
  json::array claims;
  for (const Claim& claim : all_claims()) claims.emplace_back(claim.name);
  return {{"lessons", std::move(lessons)},
          {"commands", std::move(commands)},
          {"keywords", page::texts_json(ScriptReader().vocabulary())},
          {"claims", std::move(claims)},
          {"empty_page", page::document("")},
          {"most_bytes", script_limits::file_bytes}};
}

json::object suggest(const Request& request) {
  json::array options;
  for (const auto& [word, detail, help] : suggestions_after(request.text("text"))) {
    options.push_back(json::object{{"label", word}, {"detail", detail}, {"info", help}});
  }
  return {{"options", std::move(options)}};
}

// How one variant ends, in a few words, and the records that one could ask about.
json::object ending_of(const Run& run) {
  constexpr std::size_t most_labels = 100;
  std::vector<const RecordVerdict*> records;
  for (const RecordVerdict& record : run.verdict.records) records.push_back(&record);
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
  json::array failures;
  for (const Check& check : run.checks) {
    if (check.held) continue;
    failures.push_back(json::object{{"line", check.line}, {"text", text_json(check.failure())}});
  }
  return {{"variant", run.script.variant},
          {"summary", text_json(summary)},
          {"harmed", count > 0},
          {"labels", json::array(labels.begin(), labels.end())},
          {"failures", std::move(failures)}};
}

json::object play(const Request& request) {
  json::array endings;
  const std::string data = page::lesson_data(
      request.script(), "", {}, [&](const Run& run) { endings.push_back(ending_of(run)); });
  return {{"data", data}, {"endings", std::move(endings)}};
}

json::object compare_runs(const Request& request) {
  const Script script = request.script();
  std::vector<Variation> variations;
  for (const std::string& text : split(request.text("vary"), ' ')) {
    variations.push_back(parse_variation(text));
  }
  return {{"data", page::comparison_data(script, compare(script, variations))}};
}

json::object explain_record(const Request& request) {
  const std::string label = request.text("label");
  const Run run = simulate(request.variant(), Story::Detail::everything);
  std::int64_t trials = 0;
  Experiments experiments(run, {label}, [&] { request.progress(++trials); });
  json::array paragraphs;
  TextPage page = page_into(paragraphs);
  for (const RecordVerdict& record : run.verdict.records) {
    if (record.label != label) continue;
    const Explanation explanation = explain(experiments, record);
    print_explanation(run, record, explanation, page);
    print_repairs(run, record, explanation, find_repairs(experiments, record), page);
  }
  if (paragraphs.empty()) throw InputError("this run sends no record " + in_quotes(label));
  return {{"paragraphs", std::move(paragraphs)}};
}

json::object explore(const Request& request) {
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
  json::array paragraphs;
  TextPage page = page_into(paragraphs);
  print_plan(search, page);
  print_result(result, page);
  json::object found;
  if (result.finding) {
    found["counterexample"] = result.finding->script();
  } else {
    for (const auto& [name, known] : result.known) found[name] = known.first.script();
  }
  return {{"paragraphs", std::move(paragraphs)}, {"found", std::move(found)}};
}

}  // namespace

std::string answer(std::string_view request, const Progress& progress) {
  static const std::map<std::string, json::object (*)(const Request&)> actions{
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
