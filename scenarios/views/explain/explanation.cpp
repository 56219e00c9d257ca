#include "scenarios/views/explain/explanation.h"

#include <boost/json.hpp>

#include "common/base/format.h"
#include "common/base/text.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/search/smallest_part.h"
#include "scenarios/views/explain/outcome.h"
#include "scenarios/views/explain/record_story.h"
#include "scenarios/views/reports/narrator.h"
#include "scenarios/views/reports/report.h"

namespace minikafka {
namespace {

// The line that decided a step. The file is empty for a line of the script.
std::pair<std::string, int> source_of_step(const Step& step) {
  if (step.line != 0 || !step.event) return {"", step.line};
  return {step.event->file, step.event->line};
}

void print_causes(const RecordVerdict& record, const std::vector<Line>& causes, TextPage& page) {
  if (causes.empty()) {
    return page.paragraph("",
                          "No fault is needed: with none, " + record.label + " fares the same.");
  }
  page.paragraph("", causes.size() == 1
                         ? fmt::format("The cause. With only this fault {} fares the same, and "
                                       "without it, it does not:",
                                       record.label)
                         : fmt::format("The causes. With only these faults {} fares the same, and "
                                       "without any one of them it does not:",
                                       record.label));
  for (const Line& line : causes) {
    page.paragraph(fmt::format("    line {:<4} ", line.number), line.text, TextPage::Style::bad);
  }
}

// A setting decides if a step names it, and a run has shown that changing it changes the outcome.
void print_deciding_steps(const Explanation& explanation, const Repairs& repairs, TextPage& page) {
  std::set<std::string> keys;
  for (const Repair& repair : repairs.found) {
    for (const Override& setting : repair.settings) keys.insert(setting.key);
  }
  for (const std::string& key : keys) {
    const auto step = std::ranges::find_if(explanation.steps, [&](const Step& each) {
      return contains(key, '.') && each.text.find(key) != std::string::npos;
    });
    if (step == explanation.steps.end()) continue;
    page.paragraph("",
                   fmt::format("The setting {} decides, when {} {}.", key, step->who, step->text));
  }
}

void print_further_test(const std::vector<std::string>& flags, TextPage& page) {
  const std::string start = "That holds for this run, with its faults and its seed. ";
  if (flags.empty()) {
    return page.paragraph("", start + "No workload of `explore` can test it further.");
  }
  page.paragraph("", start + (flags[0].starts_with("--claim")
                                  ? "To test it against other faults:"
                                  : "No claim of `explore` is about this outcome, but it can test "
                                    "whether those settings break another:"));
  std::string line = "    minikafka explore";
  for (const std::string& flag : flags) {
    if (line.size() + flag.size() + 3 > TextPage::width) {
      page.line(std::exchange(line, "     ") + " \\");
    }
    line += " " + flag;
  }
  page.line(line);
}

}  // namespace

Explanation explain(Experiments& experiments, const RecordVerdict& record) {
  const LineNumbers causes =
      searching::smallest_part(experiments.faults(), [&](const LineNumbers& faults) {
        const RecordVerdict* again = experiments.with_only(faults).find(record);
        return again != nullptr && fares_the_same(record, *again);
      });
  const Run& run = experiments.run();
  Explanation explanation{.steps = story_of(run, experiments.steps(), record, causes,
                                            experiments.with_only(causes).kinds),
                          .conclusion = conclusion_of(record)};
  for (const Line& line : run.script.lines) {
    if (contains(causes, line.number)) explanation.causes.push_back(line);
  }
  return explanation;
}

void print_explanation(const Run& run, const RecordVerdict& record, const Explanation& explanation,
                       TextPage& page) {
  page.gap();
  page.paragraph("", "What happened to " + record.label + " in " + record.topic + "?",
                 TextPage::Style::strong);
  page.paragraph("", changed_settings(run.script));
  page.gap();
  for (const Step& step : explanation.steps) {
    print_step(step, page);
    const auto [file, line] = source_of_step(step);
    page.paragraph(pad("", 22),
                   fmt::format("({}{})", file.empty() ? "the script's line " : file + ":", line),
                   TextPage::Style::faint);
  }
  page.gap();
  page.paragraph("", explanation.conclusion, TextPage::Style::strong);
  if (run.stopped_at != 0) {
    page.paragraph("",
                   fmt::format("The script gave up at line {}, and its later lines did not run.",
                               run.stopped_at));
  }
  page.gap();
  print_causes(record, explanation.causes, page);
}

void print_repairs(const Run& run, const RecordVerdict& record, const Explanation& explanation,
                   const Repairs& repairs, TextPage& page) {
  if (!has_trouble(record)) return;
  if (explanation.causes.empty()) print_deciding_steps(explanation, repairs, page);
  page.gap();
  for (const auto& [setting, line] : repairs.unfinished) {
    page.paragraph("",
                   fmt::format("{} would save {}, but the script then gives up at line {}. Make "
                               "that line a plain wait to see it.",
                               overrides_text({setting}), record.label, line));
  }
  if (repairs.found.empty()) {
    return page.paragraph(
        "", fmt::format("No {}repair saves {} in this run. Changes of settings tried: {}.",
                        repairs.unfinished.empty() ? "" : "other ", record.label, repairs.tried));
  }
  page.paragraph("", repairs.found.size() == 1 ? "The smallest repair:" : "The smallest repairs:");
  for (const Repair& repair : repairs.found) {
    page.paragraph("    ", overrides_text(repair.settings), TextPage::Style::good);
    page.paragraph("        ", conclusion_of(repair.record));
    if (repair.harms.empty()) continue;
    page.paragraph("        ", "But this harms " + name_values(repair.harms) + " instead.",
                   TextPage::Style::bad);
  }
  page.gap();
  print_further_test(explore_flags(run, record, explanation.causes, repairs.found[0]), page);
}

std::string explanation_json(const Run& /*run*/, const RecordVerdict& record,
                             const Explanation& explanation, const Repairs& repairs) {
  namespace json = boost::json;
  json::array causes;
  for (const Line& line : explanation.causes) {
    causes.push_back(json::object{{"line", line.number}, {"text", line.text}});
  }
  json::array found;
  for (const Repair& repair : repairs.found) {
    json::array settings;
    for (const Override& setting : repair.settings) {
      settings.emplace_back(overrides_text({setting}));
    }
    found.push_back(json::object{{"settings", settings}, {"record", record_json(repair.record)}});
  }
  json::array steps;
  for (const Step& step : explanation.steps) {
    const auto [file, line] = source_of_step(step);
    steps.push_back(json::object{{"ms", to_millis(step.time)},
                                 {"who", step.who},
                                 {"text", step.text},
                                 {"fault", step.fault},
                                 {"file", file.empty() ? json::value() : json::value(file)},
                                 {"line", line}});
  }
  return json::serialize(json::object{{"format", 1},
                                      {"record", record_json(record)},
                                      {"causes", causes},
                                      {"repairs", found},
                                      {"steps", steps}});
}

}  // namespace minikafka
