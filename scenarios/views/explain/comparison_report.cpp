// A comparison as a report, and as JSON.
#include "scenarios/views/explain/comparison.h"
#include "scenarios/views/reports/report.h"

namespace minikafka {
namespace {

// The same step may be at another place in each run's story.
ToldStep::InRun in_run(const ComparedRun& compared, const std::optional<Step>& step) {
  return {compared.name, *compared.number, step ? step->entry : compared.run.story.size()};
}

// A step of the first run, and then what others do in its place. Runs that differ from the first in
// the same way are told together.
std::vector<ToldStep> partings(const ComparedRun& first, std::vector<const ComparedRun*> others) {
  const auto words = [](const std::optional<Step>& step) {
    return step ? step->who + step->text : "";
  };
  std::vector<ToldStep> told;
  std::optional<std::size_t> last_entry;
  while (!others.empty()) {
    const ComparedRun& next = *others.front();
    const ToldStep::InRun here = in_run(first, next.in_first_run);
    if (std::exchange(last_entry, here.entry) != here.entry) {
      told.push_back({.step = next.in_first_run, .runs = {here}});
    }
    told.push_back({next.in_this_run});
    std::erase_if(others, [&](const ComparedRun* other) {
      const bool same = words(other->in_first_run) == words(next.in_first_run) &&
                        words(other->in_this_run) == words(next.in_this_run);
      if (same) told.back().runs.push_back(in_run(*other, other->in_this_run));
      return same;
    });
  }
  return told;
}

void print_differences(const RunComparison& comparison, ReportWriter& out) {
  Texts alike;
  std::vector<const ComparedRun*> different;
  for (const ComparedRun& compared : comparison.runs) {
    if (compared.differs()) different.push_back(&compared);
    if (!compared.differs() && compared.number) alike.push_back(compared.name);
  }
  if (alike.size() + different.size() < 2) return;
  const std::string& label = comparison.first_to_differ;
  const std::string since = label.empty() ? "" : ", after " + name_values({label}) + " is sent";
  const std::string heading = different.empty() ? "All runs take the same steps" + since + "."
                                                : "Where the runs first differ" + since;
  out.paragraph("", heading, Style::strong);
  out.steps(partings(*comparison.baseline(), different));
  out.gap();
  if (different.empty() || alike.size() == 1) return;
  out.paragraph(
      "  ", "No step differs" + since + (label.empty() ? "" : ",") + " in: " + join(alike, "; "));
}

JsonObject compared_json(const ComparedRun& compared) {
  JsonObject object = compared.number ? run_json(compared.run) : JsonObject();
  for (const auto& [name, place] : compared.places) {
    const SendOutcome& first = compared.record(name)->sends.front();
    object["records"].at(place).as_object()["ms_to_callback"] =
        null_unless(first.told != Told::pending, to_millis(first.waited));
  }
  JsonObject settings;
  for (const Override& one : compared.overrides) settings[one.target()] = one.value;
  const auto step = [](const std::optional<Step>& own) {
    return own ? json::value(step_json(*own)) : nullptr;
  };
  const JsonObject parting{{"first_run", step(compared.in_first_run)},
                           {"this_run", step(compared.in_this_run)}};
  object.add({{"name", compared.name},
              {"settings", settings},
              {"refused", null_if_empty(compared.refusal)},
              {"parting", null_unless(compared.differs(), parting)}});
  return object;
}

}  // namespace

void print_comparison(const RunComparison& comparison, ReportWriter& out) {
  for (const std::string& condition : comparison.conditions) out.paragraph("  ", condition);
  out.table(comparison_table(comparison));
  out.gap();
  print_differences(comparison, out);
  bool skips = false;
  for (const ComparedRun& compared : comparison.runs) {
    const std::string& name = compared.name;
    if (!compared.number) out.paragraph("Refused: ", name + ": " + compared.refusal);
    for (const std::string& remark : compared.run.remarks) {
      out.paragraph("Warning: ", name + ": " + remark, Style::bad);
    }
    for (const Expectation& failed : compared.run.failures()) {
      out.paragraph("FAILED ", fmt::format("{}, line {}: {}", name, failed.line, failed.failure()),
                    Style::bad);
    }
    skips |= compared.run.script.skipped_expectations > 0;
  }
  if (skips) out.paragraph("", "Expectations are skipped: the script's own settings were changed.");
}

JsonObject comparison_json(const RunComparison& comparison) {
  return {{"format", 1},
          {"passed", comparison.passed()},
          {"runs", json_array(comparison.runs, compared_json)}};
}

}  // namespace minikafka
