#include "scenarios/views/reports/check_report.h"

#include "scenarios/engine/ledger/wire_events.h"
#include "scenarios/engine/script/configure.h"

namespace minikafka {
namespace {

std::vector<std::string> seen_in_words(const SeenSettings& seen) {
  std::vector<std::string> words;
  if (seen.read_committed) {
    words.push_back(fmt::format("reads with {}, {}",
                                *seen.read_committed ? "read_committed" : "read_uncommitted",
                                seen.joins_group ? "in a group" : "in no group"));
    if (seen.commits_offsets) words.emplace_back("commits offsets outside any transaction");
    if (seen.offsets_in_transactions) words.emplace_back("commits offsets in its transactions");
    if (words.size() == 1) words.emplace_back("no commit of offsets was seen");
  }
  if (seen.acks) {
    words.push_back(fmt::format("writes with acks={}, idempotence {}, {}", acks_word(*seen.acks),
                                seen.idempotent ? "on" : "off",
                                seen.transactions ? "in transactions" : "no transactions"));
  }
  return words;
}

std::string finding(const TrialResult& result) {
  const auto in_words = [](const Breach& each) {
    return each.kind + " " + name_values(each.labels);
  };
  std::vector<std::string> parts = transformed(result.breaches, in_words);
  if (!result.stalled.empty()) parts.emplace_back("STALLED");
  if (!parts.empty()) return join(parts, "; ");
  if (!result.not_applicable.empty()) return "not applicable: " + result.not_applicable;
  if (result.given_up.empty()) return "each record once";
  return "did not store " + name_values(result.given_up) + ", and did not promise to";
}

void print_details(const CheckReport::Row& row, ReportWriter& out) {
  if (row.result.breaches.empty() && row.result.stalled.empty()) return;
  out.gap();
  out.paragraph("", row.trial.name + ": " + row.trial.script.title, Style::strong);
  for (const Breach& breach : row.result.breaches) {
    out.line(fmt::format("  How {} was {}:", breach.labels.front(), breach.kind));
    out.steps(transformed(breach.story, [](const auto& step) {
      return ToldStep{Step{step.time, step.who, step.text, step.fault}};
    }));
    out.paragraph("  Repair: ", breach.repair);
    out.paragraph("  Lesson: ", "minikafka run " + breach.lesson);
  }
  if (row.result.stalled.empty()) return;
  out.paragraph("  Stalled: ", row.result.stalled, Style::bad);
  if (!row.result.last_output.empty()) out.line("  The end of its output:");
  for (const std::string& line : row.result.last_output) out.line("    " + line);
}

JsonObject breach_json(const Breach& breach) {
  const auto sentence = [](const auto& step) { return step.who + " " + step.text; };
  return {{"kind", breach.kind},
          {"story", json_array(breach.story, sentence)},
          {"repair", breach.repair},
          {"lesson", breach.lesson}};
}

JsonObject trial_json(const CheckReport::Row& row) {
  const TrialResult& result = row.result;
  JsonObject trial{
      {"name", row.trial.name},
      {"title", row.trial.script.title},
      {"outcome", result.outcome()},
      {"why", null_if_empty(result.stalled.empty() ? result.not_applicable : result.stalled)}};
  for (const char* kind : {"lost", "duplicated", "skipped", "repeated"}) {
    trial[kind].emplace_array();
  }
  for (const Breach& breach : result.breaches) trial[breach.kind] = json_of(breach.labels);
  trial.add({{"not_promised", result.given_up},
             {"breaches", json_array(result.breaches, breach_json)},
             {"scenario", row.trial.text}});
  return trial;
}

}  // namespace

Guarantee CheckReport::guarantee() const {
  const bool has_evidence = std::ranges::any_of(
      rows, [](const Row& row) { return row.result.outcome() != "not-applicable"; });
  Guarantee held{has_evidence, has_evidence};
  for (const Row& row : rows) {
    if (!row.result.stalled.empty()) held.at_least_once = false;
    for (const Breach& breach : row.result.breaches) {
      if (breaks(breach.kind, "at-least-once")) held.at_least_once = false;
      if (breaks(breach.kind, "at-most-once")) held.at_most_once = false;
    }
  }
  return held;
}

std::string CheckReport::objection() const {
  if (!claim) return "";
  const auto has = [](std::string_view outcome) {
    return [outcome](const Row& row) { return row.result.outcome() == outcome; };
  };
  if (std::ranges::any_of(rows, has("stalled"))) return "a trial stalled";
  if (std::ranges::all_of(rows, has("not-applicable"))) return "no trial was applicable";
  return guarantee().includes(*claim) ? "" : "the trials show " + std::string(guarantee().word());
}

void CheckReport::print(ReportWriter& out) const {
  out.paragraph("", fmt::format("The {} {}.", role_word(role), join(seen_in_words(seen), "; ")));
  out.paragraph("", own_defaults_text(rows.front().trial.script), Style::faint);
  for (const Row& row : rows) print_details(row, out);

  out.gap();
  Table table{.margin = "  ", .head = {{{"trial", "result"}, Style::faint}}};
  for (const Row& row : rows) {
    const std::string_view outcome = row.result.outcome();
    const Style unless_passed = outcome == "not-applicable" ? Style::faint : Style::bad;
    table.body.push_back({{row.trial.name, finding(row.result)},
                          outcome == "passed" ? Style::plain : unless_passed});
  }
  out.table(table);
  out.gap();
  out.line(fmt::format("Guarantee: {}", guarantee().word()), Style::strong);
  out.line("This is evidence from these trials, and no proof.");
  if (!claim) return;
  const std::string why = objection();
  out.line(fmt::format("The claim {} {}.", claim->word(), why.empty() ? "holds" : "FAILS: " + why),
           why.empty() ? Style::good : Style::bad);
}

JsonObject CheckReport::json() const {
  return {{"format", 1},
          {"role", role_word(role)},
          {"guarantee", guarantee().word()},
          {"claim", null_if_empty(claim ? claim->word() : "")},
          {"passed", objection().empty()},
          {"seen", seen_in_words(seen)},
          {"trials", json_array(rows, trial_json)}};
}

}  // namespace minikafka
