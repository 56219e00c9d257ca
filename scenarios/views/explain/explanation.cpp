#include "scenarios/views/explain/explanation.h"

#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/search/schedule.h"
#include "scenarios/engine/search/smallest_part.h"
#include "scenarios/views/reports/narrator.h"
#include "scenarios/views/reports/report.h"

namespace minikafka {
namespace {

// The line that decided a step. The file is empty for a line of the script.
std::pair<std::string, int> source_of_step(const Step& step) {
  if (step.line != 0 || !step.event) return {"", step.line};
  return {step.event->file, step.event->line};
}

ToldStep with_origin(const Step& step) {
  const auto [file, line] = source_of_step(step);
  return {step, (file.empty() ? "the script's line " : file + ":") + std::to_string(line)};
}

void print_causes(const RecordVerdict& record, const std::vector<Line>& causes, ReportWriter& out) {
  const std::string same = record.label + " fares the same";
  if (causes.empty()) return out.paragraph("", "No fault is needed: with none, " + same + ".");
  out.paragraph("", causes.size() == 1 ? "The cause. With only this fault " + same +
                                             ", and without it, it does not:"
                                       : "The causes. With only these faults " + same +
                                             ", and without any one of them it does not:");
  for (const Line& line : causes) {
    out.paragraph(fmt::format("    line {:<4} ", line.number), line.text, Style::bad);
  }
}

// A setting decides if a step names it, and a run has shown that changing it changes the outcome.
void print_deciding_steps(const Explanation& explanation, const Repairs& repairs,
                          ReportWriter& out) {
  std::set<std::string> keys;
  for (const Override& one : flattened(repairs.found, &Repair::settings)) keys.insert(one.key);
  for (const std::string& key : keys) {
    const auto step = std::ranges::find_if(explanation.steps, [&](const Step& each) {
      return contains(key, '.') && each.text.find(key) != std::string::npos;
    });
    if (step == explanation.steps.end()) continue;
    out.paragraph("",
                  fmt::format("The setting {} decides, when {} {}.", key, step->who, step->text));
  }
}

// The set-up of each workload that takes these settings.
std::vector<Script> explored_scripts(const Texts& claims, const Overrides& settings) {
  try {
    return transformed(searching::workloads_for(claims, settings),
                       [](const auto& workload) { return Script{.lines = workload.setup}; });
  } catch (const InputError&) {
    return {};
  }
}

// The flags of the search that tests a repair, with the script's other settings. The first is its
// --claim, if the record breaks one. Empty if no workload takes the repair.
Texts explore_flags(const Run& run, const RecordVerdict& record, const std::vector<Line>& causes,
                    const Repair& repair) {
  Texts claims;
  for (const Claim& claim : all_claims()) {
    if (claims.empty() && claim.is_broken_for(record)) claims.push_back(claim.name);
  }
  auto flags = transformed(claims, [](const std::string& name) { return "--claim " + name; });
  // A workload has its own names for clients and topics.
  Overrides settings;
  for (const Override& change : repair.settings) settings.push_back({"", change.key, change.value});
  if (any_has(settings, &Override::key, "group.id")) return {};
  if (explored_scripts(claims, settings).empty()) return {};

  const auto has_to_do_with_it = [&](const SettingInScript& setting) {
    if (setting.key == "work.ms") return false;
    if (setting.key == "idempotency.key") {
      return any_has(record.outputs, &Arrivals::is_service, true);
    }
    return setting.scope == Scope::broker || setting.who == record.topic ||
           setting.who == record.sends.front().producer ||
           any_has(record.outputs, &Arrivals::place, setting.who) ||
           std::ranges::count(record.reads, setting.who, [](auto& read) { return read.first; }) > 0;
  };
  for (const SettingInScript& setting : settings_in_script(run.script)) {
    if (any_has(settings, &Override::key, setting.key) || !has_to_do_with_it(setting)) continue;
    const Override same{"", setting.key, setting.value};
    const auto differs = [&](const Script& script) { return would_change(script, same); };
    if (std::ranges::none_of(explored_scripts(claims, settings), differs)) continue;
    settings.push_back(same);
    if (explored_scripts(claims, settings).empty()) settings.pop_back();
  }
  for (const Override& setting : settings) flags.push_back("--set " + setting.text());

  if (std::ranges::any_of(causes, &Line::loses_power)) {
    flags.push_back("--faults " + join(searching::default_fault_kinds(), ",") + ",power-off");
  }
  return flags;
}

void print_further_test(const Texts& flags, ReportWriter& out) {
  const std::string start = "That holds for this run, with its faults and its seed. ";
  if (flags.empty()) {
    return out.paragraph("", start + "No workload of `explore` can test it further.");
  }
  out.paragraph("", start + (flags[0].starts_with("--claim")
                                 ? "To test it against other faults:"
                                 : "No claim of `explore` is about this outcome, but it can test "
                                   "whether those settings break another:"));
  std::string line = "    minikafka explore";
  for (const std::string& flag : flags) {
    if (line.size() + flag.size() + 3 > TextPage::width) {
      out.line(std::exchange(line, "     ") + " \\");
    }
    line += " " + flag;
  }
  out.line(line);
  for (const std::string& flag : flags) {
    const std::string setting = flag.substr(flag.find(' ') + 1);
    if (cost_of(setting).empty()) continue;
    out.paragraph("", fmt::format("It may find a counterexample, because the script has {}: {}.",
                                  setting, cost_of(setting)));
  }
}

}  // namespace

Explanation explain(Experiments& experiments, const RecordVerdict& record) {
  const LineNumbers causes =
      searching::smallest_part(experiments.faults, [&](const LineNumbers& faults) {
        const RecordVerdict* again = experiments.with_only(faults).find(record);
        return again != nullptr && fares_the_same(record, *again);
      });
  const auto is_cause = [&](const Line& line) { return contains(causes, line.number); };
  return {filtered(experiments.run.script.lines, is_cause), story_of(experiments, record, causes)};
}

std::vector<const RecordVerdict*> records_labelled(const Run& run, const std::string& label) {
  std::vector<const RecordVerdict*> found;
  for (const RecordVerdict& record : run.verdict.records) {
    if (record.label == label) found.push_back(&record);
  }
  if (!found.empty()) return found;
  throw InputError("this run sends no record " + in_quotes(label) +
                   did_you_mean(label, transformed(run.verdict.records, &RecordVerdict::label)));
}

void print_explanation(const Run& run, const RecordVerdict& record, const Explanation& explanation,
                       ReportWriter& out) {
  out.gap();
  out.paragraph("", "What happened to " + record.label + " in " + record.topic + "?",
                Style::strong);
  out.paragraph("", changed_settings(run.script));
  out.gap();
  out.steps(transformed(explanation.steps, with_origin));
  out.gap();
  out.paragraph("", conclusion_of(record), Style::strong);
  if (has_trouble(record)) out.paragraph("", join(run.verdict.stuck, " "));
  if (run.stopped_at != 0) {
    out.paragraph("", fmt::format("The script gave up at line {}, and its later lines did not run.",
                                  run.stopped_at));
  }
  out.gap();
  print_causes(record, explanation.causes, out);
}

void print_repairs(const Run& run, const RecordVerdict& record, const Explanation& explanation,
                   const Repairs& repairs, ReportWriter& out, bool with_command) {
  if (!has_trouble(record)) return;
  if (explanation.causes.empty()) print_deciding_steps(explanation, repairs, out);
  out.gap();
  for (const auto& [setting, line] : repairs.unfinished) {
    out.paragraph("", fmt::format("{} would save {}, but the script then gives up at line {}. Make "
                                  "that line a plain wait to see it.",
                                  setting.text(), record.label, line));
  }
  if (repairs.found.empty()) {
    return out.paragraph(
        "", fmt::format("No {}repair saves {} in this run. Changes of settings tried: {}.",
                        repairs.unfinished.empty() ? "" : "other ", record.label, repairs.tried));
  }
  out.paragraph("", repairs.found.size() == 1 ? "The smallest repair:" : "The smallest repairs:");
  for (const Repair& repair : repairs.found) {
    out.paragraph("    ", overrides_text(repair.settings), Style::good);
    out.paragraph("        ", conclusion_of(repair.record));
    for (const std::string& effect : repair.side_effects) {
      out.paragraph("        ", "This also " + effect + ".");
    }
    if (record.promised() && !repair.record.promised()) {
      out.paragraph("        ", "The price is availability: the write does not succeed.");
    }
    for (const std::string& cost : repair.costs) {
      out.paragraph("        ", "But this gives up a guarantee: " + cost + ".", Style::bad);
    }
    if (repair.harms.empty()) continue;
    out.paragraph("        ", "But this harms " + name_values(repair.harms) + " instead.",
                  Style::bad);
  }
  if (!repairs.found[0].costs.empty()) return;  // A search would only find that cost.
  out.gap();
  if (!with_command) return;
  print_further_test(explore_flags(run, record, explanation.causes, repairs.found[0]), out);
}

JsonObject explanation_json(const RecordVerdict& record, const Explanation& explanation,
                            const Repairs& repairs) {
  const auto cause = [](const Line& line) {
    return JsonObject{{"line", line.number}, {"text", line.text}};
  };
  const auto repair = [](const Repair& found) {
    return JsonObject{{"settings", transformed(found.settings, &Override::text)},
                      {"record", record_json(found.record)},
                      {"costs", found.costs},
                      {"harms", found.harms},
                      {"side_effects", found.side_effects}};
  };
  const auto step = [](const Step& told) {
    const auto [file, line] = source_of_step(told);
    JsonObject object = step_json(told);
    object.add({{"fault", told.fault}, {"file", null_if_empty(file)}, {"line", line}});
    return object;
  };
  return {{"format", 1},
          {"record", record_json(record)},
          {"causes", json_array(explanation.causes, cause)},
          {"repairs", json_array(repairs.found, repair)},
          {"steps", json_array(explanation.steps, step)}};
}

}  // namespace minikafka
