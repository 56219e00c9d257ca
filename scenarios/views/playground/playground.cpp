#include "scenarios/views/playground/playground.h"

#include <boost/json/parse.hpp>

#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/course.h"
#include "scenarios/engine/words/commands.h"
#include "scenarios/views/explain/explanation.h"
#include "scenarios/views/pages/pages.h"
#include "scenarios/views/pages/report_json.h"
#include "scenarios/views/reports/report.h"

namespace minikafka {

BOOST_DESCRIBE_ENUM(Purpose, heading, setup, work, waiting, caption, expectation, fault, repair)
BOOST_DESCRIBE_STRUCT(ScriptCommand, (), (word, usage, help, purpose))

namespace playground {

BOOST_DESCRIBE_STRUCT(Mark, (), (line, message, before, word, fix))
BOOST_DESCRIBE_STRUCT(Suggestion, (), (word, detail, help))

namespace {

struct Request {
  json::object fields;
  const Progress& progress;

  [[nodiscard]] std::string text(std::string_view key) const {
    return fields.contains(key) ? std::string(fields.at(key).as_string()) : "";
  }

  [[nodiscard]] Script script() const { return playable_script(text("text"), text("name")); }
  [[nodiscard]] Script variant() const {
    const auto overrides = transformed(split(text("set"), ' '), parse_override);
    return configure(script(), text("variant"), overrides);
  }
};

JsonObject tables(const Request& /*request*/) {
  json::object lessons;
  for (const Lesson& lesson : all_lessons()) lessons[lesson.name] = lesson.text;
  return {{"lessons", lessons},
          {"commands", script_commands()},
          {"keywords", ScriptReader().vocabulary()},
          {"claims", names_of(all_claims())},
          {"empty_page", page::document("")},
          {"most_bytes", script_limits::file_bytes}};
}

// With the options comes the one that a misspelt word is nearest to.
JsonObject suggest(const Request& request) {
  const std::string word = request.text("word");
  const std::vector<Suggestion> options = suggestions_after(request.text("text"));
  const auto name = [](const Suggestion& each) { return each.word.substr(0, each.word.find('=')); };
  std::string meant = meant_in(did_you_mean(word, transformed(options, name)));
  if (any_has(options, &Suggestion::word, script_commands()[0].word)) {
    meant = mistakes_in(word).at(0).fix;  // What the reader itself offers for a command.
  }
  return {{"options", options}, {"meant", meant}};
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
    if (labels.size() < most_labels) add_once(labels, record->label);
  }

  std::string summary = "No record is sent.";
  if (!records.empty()) {
    summary = has_trouble(*records[0]) ? conclusion_of(*records[0]) : "No record has any trouble.";
  }
  const std::ptrdiff_t count = others.begin() - records.begin();
  if (count > 1) summary += " In all, " + std::to_string(count) + " records are harmed.";
  return {{"variant", run.script.variant},
          {"summary", printable(summary)},
          {"harmed", count > 0},
          {"labels", labels}};
}

// The lines that did not do what they say. Nobody can check a note's words, but a run that
// contradicts its expectations is not the one that the note was written for.
void add_warnings(const Run& run, std::vector<Mark>& marks) {
  const auto warn = [&](int line, const std::string& text) {
    const auto is_said = [&](const Mark& mark) {
      return mark.line == line && mark.message == text;
    };
    if (std::ranges::any_of(marks, is_said)) return;
    const std::string& variant = run.script.variant;
    marks.push_back({line, variant.empty() ? text : "in " + variant + ", " + text});
  };
  for (const Expectation& failed : run.failures()) warn(failed.line, printable(failed.failure()));
  for (const FaultOutcome& fault : run.faults) {
    if (!fault.fired) warn(fault.line, in_quotes(fault.text) + " never fired");
  }
  for (const Line& line : run.script.lines) {
    if (line.as<action::Note>() == nullptr || run.passed()) continue;
    warn(line.number,
         fmt::format("this note may no longer hold, since line {} failed", run.failures()[0].line));
  }
}

JsonObject play(const Request& request) {
  json::array endings;
  std::vector<Mark> warnings;
  const std::string data = page::lesson_data(request.script(), "", {}, [&](const Run& run) {
    endings.push_back(ending_of(run));
    add_warnings(run, warnings);
  });
  return {{"data", data}, {"endings", std::move(endings)}, {"warnings", warnings}};
}

JsonObject compare_runs(const Request& request) {
  const Script script = request.script();
  const auto variations = transformed(split(request.text("vary"), ' '), parse_variation);
  refuse_if(variations.empty() && script.variants.empty(),
            "This script has no variants. Type values above, such as acks=0,1,all.");
  return {{"data", page::comparison_data(script, compare(script, variations))}};
}

JsonObject explain_record(const Request& request) {
  const std::string label = request.text("label");
  const Run run = simulate(request.variant(), Story::Detail::everything);
  std::int64_t reruns = 0;
  Experiments experiments(run, {label}, [&] { request.progress(++reruns); });
  page::ReportJson report;
  std::string repair;
  for (const RecordVerdict* record : records_labelled(run, label)) {
    const Explanation explanation = explain(experiments, *record);
    print_explanation(run, *record, explanation, report);
    const Repairs repairs = find_repairs(experiments, *record);
    print_repairs(run, *record, explanation, repairs, report, false);
    if (!repairs.found.empty()) repair = overrides_text(repairs.found[0].settings);
  }
  return {{"report", report.finish()}, {"repair", repair}};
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

Script playable_script(std::string_view text, const std::string& name) {
  Script script = parse_script(text, name);
  for (const Line& line : script.lines) {
    if (line.as<action::AddProgram>() == nullptr) continue;
    throw ScriptMistake(name, line.number,
                        "a browser cannot start your program; save this script, and use "
                        "\"minikafka run FILE -- COMMAND\"");
  }
  return script;
}

std::string answer(std::string_view request, const Progress& progress) {
  static const std::map<std::string, JsonObject (*)(const Request&)> actions{
      {"tables", tables},        {"suggest", suggest},        {"play", play},
      {"compare", compare_runs}, {"explain", explain_record}, {"explore", explore}};
  Request parsed{{}, progress};
  JsonObject reply;
  try {
    parsed.fields = json::parse(request).as_object();
    reply = actions.at(parsed.text("action"))(parsed);
  } catch (const ScriptMistake& mistake) {
    reply = {{"error", mistake.reason}, {"mistakes", mistakes_in(parsed.text("text"))}};
  } catch (const std::bad_alloc&) {
    reply = {{"error",
              "this script needs more memory than the playground has; save it, and use \"minikafka "
              "run FILE\""}};
  } catch (const std::exception& error) {
    reply = {{"error", error.what()}};
  }
  return reply.text();
}

}  // namespace playground
}  // namespace minikafka
