#include "scenarios/views/reports/check_report.h"

#include "scenarios/engine/ledger/wire_events.h"
#include "scenarios/engine/script/configure.h"

namespace minikafka {
namespace {

Texts seen_in_words(const SeenSettings& seen) {
  Texts words;
  if (seen.read_committed) {
    words.push_back(fmt::format("reads with {}, {}",
                                *seen.read_committed ? "read_committed" : "read_uncommitted",
                                seen.joins_group ? "in a group" : "in no group"));
    if (seen.commits_offsets) words.emplace_back("commits offsets outside any transaction");
    if (seen.offsets_in_transactions) words.emplace_back("commits offsets in its transactions");
    if (words.size() == 1) words.emplace_back("no commit of offsets was seen");
  }
  if (seen.calls_service) {
    words.push_back(fmt::format("calls the service {} an Idempotency-Key",
                                seen.idempotency_keys ? "with" : "without"));
  }
  if (seen.acks) {
    words.push_back(fmt::format("writes with acks={}, idempotence {}, {}", acks_word(*seen.acks),
                                seen.idempotent ? "on" : "off",
                                seen.transactions ? "in transactions" : "no transactions"));
  }
  return words;
}

std::string finding(const CheckReport::Row& row) {
  const TrialResult& result = row.result;
  const auto in_words = [&](const Breach& each) {
    return each.kind + " " + name_values(each.labels) +
           (row.runs > 1 ? fmt::format(" (in {} of {} runs)", each.runs, row.runs) : "");
  };
  Texts parts = transformed(result.breaches, in_words);
  if (!result.stalled.empty()) parts.emplace_back("STALLED");
  if (!parts.empty()) return join(parts, "; ");
  if (!result.not_applicable.empty()) return "not applicable: " + result.not_applicable;
  if (result.given_up.empty()) return "each record once";
  return "did not store " + name_values(result.given_up) + ", and did not promise to";
}

void print_details(const CheckReport::Row& row, ReportWriter& out) {
  out.gap();
  out.paragraph("", row.trial.name + ": " + row.trial.script.title, Style::strong);
  for (const Breach& breach : row.result.breaches) {
    out.line(fmt::format("  How {} {}:", breach.labels.front(),
                         breach.kind == "phantom" ? "became a phantom" : "was " + breach.kind));
    out.steps(transformed(breach.story, [](const auto& step) {
      return ToldStep{Step{step.time, step.who, step.text, step.fault}};
    }));
    out.paragraph("  Repair: ", breach.advice.repair);
    out.paragraph("  Lesson: ", "minikafka run " + breach.advice.lesson);
  }
  if (row.result.stalled.empty()) return;
  out.paragraph("  Stalled: ", row.result.stalled, Style::bad);
  if (!row.result.last_output.empty()) out.line("  The end of its output:");
  for (const std::string& line : row.result.last_output) out.line("    " + line);
}

JsonObject breach_json(const Breach& breach) {
  const auto sentence = [](const auto& step) { return step.who + " " + step.text; };
  return {{"kind", breach.kind},
          {"runs", breach.runs},
          {"story", json_array(breach.story, sentence)},
          {"repair", breach.advice.repair},
          {"lesson", breach.advice.lesson}};
}

JsonObject trial_json(const CheckReport::Row& row) {
  const TrialResult& result = row.result;
  JsonObject trial{
      {"name", row.trial.name},
      {"title", row.trial.script.title},
      {"outcome", result.outcome()},
      {"why", null_if_empty(result.stalled.empty() ? result.not_applicable : result.stalled)}};
  for (const char* kind : {"lost", "duplicated", "skipped", "repeated", "phantom"}) {
    trial[kind].emplace_array();
  }
  for (const Breach& breach : result.breaches) trial[breach.kind] = json_of(breach.labels);
  trial.add({{"not_promised", result.given_up},
             {"runs", row.runs},
             {"breaches", json_array(result.breaches, breach_json)},
             {"scenario", row.trial.text}});
  return trial;
}

bool has_stalled(const CheckReport::Row& row) { return !row.result.stalled.empty(); }

bool was_not_tried(const CheckReport::Row& row) { return row.result.outcome() == "not-applicable"; }

std::string order_in_words(const std::vector<CheckReport::Row>& rows) {
  bool is_known = false;
  for (const auto& [trial, result, runs] : rows) {
    is_known |= result.has_order;
    if (result.out_of_order.empty()) continue;
    return fmt::format("not kept. In {}, {}.", trial.name, result.out_of_order);
  }
  return is_known ? "kept." : "not known.";
}

Texts not_tried(const CheckReport& report) {
  Texts all;
  if (report.is_partial) all.emplace_back("all the other trials");
  for (const auto& row : filtered(report.rows, was_not_tried)) all.push_back(row.trial.name);
  all.emplace_back("a failure of the program's own database or disk");
  all.emplace_back("outages of minutes");
  if (report.role == Role::producer) return all;
  all.emplace_back("records that it cannot handle");
  all.emplace_back("work that outlasts max.poll.interval.ms");
  return all;
}

// Without a claim, any breach counts.
bool refutes(const CheckReport::Row& row, std::optional<Guarantee> claim) {
  return !CheckReport{.rows = {row}}.unrefuted().includes(claim.value_or(Guarantee()));
}

std::string junit_case(const CheckReport& report, const CheckReport::Row& row) {
  const bool fails = refutes(row, report.claim);
  const char* tag = was_not_tried(row) ? "skipped" : "system-out";
  if (fails || has_stalled(row)) tag = fails ? "failure" : "error";
  Texts lines{finding(row)};
  if (has_stalled(row)) lines.push_back(row.result.stalled);
  for (const Breach& breach : row.result.breaches) {
    for (const Breach::Step& step : breach.story) lines.push_back(step.who + " " + step.text);
    lines.push_back(breach.advice.repair);
  }
  return fmt::format(
      "<testcase classname=\"minikafka.{0}\" name=\"{1}\"><{2}>{3}</{2}></testcase>\n",
      enum_word(report.role), row.trial.name, tag,
      escaped(join(transformed(lines, printable), "\n")));
}

}  // namespace

void CheckReport::Row::add(ProgramTrial played, TrialResult found) {
  const auto badness = [](const TrialResult& each) {
    return std::tuple(each.breaches.size(), !each.stalled.empty(), !each.out_of_order.empty(),
                      each.not_applicable.empty());
  };
  if (++runs == 1 || badness(found) > badness(result)) {
    std::swap(result, found);
    trial = std::move(played);
  }
  for (const Breach& breach : found.breaches) {
    Breach uncounted = breach;
    uncounted.runs = 0;
    find_or_add(result.breaches, &Breach::kind, uncounted).runs += breach.runs;
  }
  if (result.stalled.empty()) result.stalled = found.stalled;
}

Guarantee CheckReport::unrefuted() const {
  Guarantee held;
  for (const Row& row : rows) {
    for (const Breach& breach : row.result.breaches) {
      if (breaks(breach.kind, "at-least-once")) held.at_least_once = false;
      if (breaks(breach.kind, "at-most-once")) held.at_most_once = false;
    }
  }
  return held;
}

std::string_view CheckReport::guarantee() const {
  const bool is_whole = !is_partial && std::ranges::none_of(rows, has_stalled);
  return is_whole || unrefuted().word() == "none" ? unrefuted().word() : "inconclusive";
}

std::string CheckReport::objection() const {
  if (!claim) return "";
  if (!unrefuted().includes(*claim)) return "a trial refutes it";
  if (std::ranges::any_of(rows, has_stalled)) return "a trial stalled";
  return std::ranges::all_of(rows, was_not_tried) ? "no trial was applicable" : "";
}

void CheckReport::print(ReportWriter& out) const {
  out.paragraph("", fmt::format("The {} {}.", enum_word(role), join(seen_in_words(seen), "; ")));
  out.paragraph("", own_defaults_text(rows.front().trial.script), Style::faint);
  for (const Row& row : rows) {
    if (refutes(row, claim) || has_stalled(row)) print_details(row, out);
  }

  out.gap();
  Table table{.margin = "  ", .head = {{{"trial", "result"}, Style::faint}}};
  for (const Row& row : rows) {
    const Style unless_passed = was_not_tried(row) ? Style::faint : Style::bad;
    const Style style = row.result.outcome() == "passed" ? Style::plain : unless_passed;
    table.body.push_back({{row.trial.name, finding(row)}, style});
  }
  out.table(table);
  out.gap();
  out.line(fmt::format("Guarantee: {}", guarantee()), Style::strong);
  if (guarantee() == "inconclusive") {
    const bool stalled = std::ranges::any_of(rows, has_stalled);
    const char* why = stalled ? "A trial stalled." : "One trial cannot show a guarantee.";
    out.paragraph(
        "", fmt::format("{} The strongest that is not refuted is {}.", why, unrefuted().word()));
  }
  out.paragraph("", "Order within a key: " + order_in_words(rows));
  if (const std::string why = objection(); claim) {
    const std::string fate = !why.empty() ? "FAILS: " + why
                             : is_partial ? "is not refuted"
                                          : "holds";
    out.line(fmt::format("The claim {} {}.", claim->word(), fate),
             why.empty() ? Style::good : Style::bad);
  }
  out.line(fmt::format("This is evidence from these trials, with --seed {}, and no proof.", seed));
  out.paragraph("Not tried: ", join(not_tried(*this), "; ") + ".");
}

std::string CheckReport::junit() const {
  const auto cases = transformed(rows, [this](const Row& row) { return junit_case(*this, row); });
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"minikafka check\" "
      "tests=\"{}\">\n{}</testsuite>\n",
      rows.size(), join(cases, ""));
}

JsonObject CheckReport::json() const {
  return {{"format", 1},
          {"role", enum_word(role)},
          {"guarantee", guarantee()},
          {"order", order_in_words(rows)},
          {"seed", seed},
          {"not_tried", not_tried(*this)},
          {"claim", null_if_empty(claim ? claim->word() : "")},
          {"passed", objection().empty()},
          {"seen", seen_in_words(seen)},
          {"trials", json_array(rows, trial_json)}};
}

}  // namespace minikafka
