#include "scenarios/views/check/check_report.h"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "common/records/summary.h"
#include "scenarios/engine/ledger/wire_events.h"
#include "scenarios/engine/script/own_defaults.h"
#include "scenarios/views/reports/narrator.h"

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
  std::vector<std::string> parts;
  for (const Breach& breach : result.breaches) {
    parts.push_back(breach.kind + " " + name_values(breach.labels));
  }
  if (!result.stalled.empty()) parts.emplace_back("STALLED");
  if (!parts.empty()) return join(parts, "; ");
  if (!result.not_applicable.empty()) return "not applicable: " + result.not_applicable;
  if (result.given_up.empty()) return "each record once";
  return "did not store " + name_values(result.given_up) + ", and did not promise to";
}

void print_details(const CheckReport::Row& row, TextPage& page) {
  if (row.result.breaches.empty() && row.result.stalled.empty()) return;
  page.gap();
  page.paragraph("", row.trial.name + ": " + row.trial.script.title, TextPage::Style::strong);
  for (const Breach& breach : row.result.breaches) {
    page.line(fmt::format("  How {} was {}:", breach.labels.front(), breach.kind));
    for (const auto& [time, who, text, fault] : breach.story) {
      print_step({time, who, text, fault}, page);
    }
    page.paragraph("  Repair: ", breach.repair);
    page.paragraph("  Lesson: ", "minikafka run " + breach.lesson);
  }
  if (row.result.stalled.empty()) return;
  page.paragraph("  Stalled: ", row.result.stalled, TextPage::Style::bad);
  if (!row.result.last_output.empty()) page.line("  The end of its output:");
  for (const std::string& line : row.result.last_output) page.line("    " + printable(line));
}

boost::json::value texts_as_json(const std::vector<std::string>& texts) {
  return boost::json::array(texts.begin(), texts.end());
}

boost::json::value text_or_null(std::string_view text) {
  return text.empty() ? boost::json::value() : boost::json::value(text);
}

boost::json::value row_json(const CheckReport::Row& row) {
  const TrialResult& result = row.result;
  boost::json::object trial{
      {"name", row.trial.name},
      {"title", row.trial.script.title},
      {"outcome", result.outcome()},
      {"why", text_or_null(result.stalled.empty() ? result.not_applicable : result.stalled)}};
  for (const char* kind : {"lost", "duplicated", "skipped", "repeated"}) {
    trial[kind].emplace_array();
  }
  boost::json::array breaches;
  for (const Breach& breach : result.breaches) {
    trial[breach.kind] = texts_as_json(breach.labels);
    std::vector<std::string> story;
    for (const Breach::Step& step : breach.story) story.push_back(step.who + " " + step.text);
    breaches.push_back(boost::json::object{{"kind", breach.kind},
                                           {"story", texts_as_json(story)},
                                           {"repair", breach.repair},
                                           {"lesson", breach.lesson}});
  }
  trial["not_promised"] = texts_as_json(result.given_up);
  trial["breaches"] = std::move(breaches);
  trial["scenario"] = row.trial.text;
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

void CheckReport::print(TextPage& page) const {
  using Style = TextPage::Style;
  page.paragraph("", fmt::format("The {} {}.", role_word(role), join(seen_in_words(seen), "; ")));
  page.paragraph("", own_defaults_text(rows.front().trial.script), Style::faint);
  for (const Row& row : rows) print_details(row, page);

  page.gap();
  const std::vector<std::size_t> widths{20, 54};
  page.row("  ", {"trial", "result"}, widths, Style::faint);
  for (const Row& row : rows) {
    const std::string_view outcome = row.result.outcome();
    page.row("  ", {row.trial.name, finding(row.result)}, widths,
             outcome == "passed"           ? Style::plain
             : outcome == "not-applicable" ? Style::faint
                                           : Style::bad);
  }
  page.gap();
  page.line(fmt::format("Guarantee: {}", guarantee().word()), Style::strong);
  page.line("This is evidence from these trials, and no proof.");
  if (!claim) return;
  const std::string why = objection();
  page.line(fmt::format("The claim {} {}.", claim->word(), why.empty() ? "holds" : "FAILS: " + why),
            why.empty() ? Style::good : Style::bad);
}

std::string CheckReport::json() const {
  boost::json::array trials;
  for (const Row& row : rows) trials.push_back(row_json(row));
  return boost::json::serialize(
      boost::json::object{{"format", 1},
                          {"role", role_word(role)},
                          {"guarantee", guarantee().word()},
                          {"claim", text_or_null(claim ? claim->word() : "")},
                          {"passed", objection().empty()},
                          {"seen", texts_as_json(seen_in_words(seen))},
                          {"trials", std::move(trials)}});
}

}  // namespace minikafka
