// A comparison as text, with as many runs side by side as 80 columns hold, and as JSON.
#include <boost/json/serialize.hpp>

#include "common/base/format.h"
#include "common/base/text.h"
#include "common/records/summary.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/views/explain/comparison.h"
#include "scenarios/views/reports/narrator.h"
#include "scenarios/views/reports/report.h"
#include "scenarios/views/reports/verdict_table.h"

namespace minikafka {
namespace {

// The records that share a row: one, or under load all that had the same outcome in every run.
struct RecordGroup {
  std::string topic;
  Labels labels;
  std::vector<NodeName> consumers;  // Of its topic. Each has a row.
};

using Cells = std::vector<std::string>;

std::string told_cell(const RecordVerdict& record) {
  Cells words;
  for (const SendOutcome& send : record.sends) words.emplace_back(told_word(send.told));
  return join(words, ", ");
}

std::string fate_cell(const RecordVerdict& record) {
  const std::int64_t copies = record.copies - record.aborted_copies;
  std::string cell =
      fmt::format("{}{}{}", fate_word(record.fate), copies > 1 ? fmt::format(" x{}", copies) : "",
                  record.besides_fate());
  for (const Arrivals& output : record.outputs) {
    cell += fmt::format(", {} {}", output.is_service ? "charged" : "output",
                        output.known ? fmt::format("x{}", output.times) : "unknown");
    for (const Anomaly& anomaly : record.anomalies) {
      if (anomaly.place == output.place) cell += " (" + anomaly.type().word + ")";
    }
  }
  return cell;
}

std::string read_cell(const RecordVerdict& record, const NodeName& consumer) {
  const auto reading = std::ranges::find(record.readings, consumer, &Reading::consumer);
  if (reading != record.readings.end() && reading->passed) return "skipped";
  if (reading == record.readings.end() || reading->times == 0) return "not read";
  if (!reading->overtook.empty()) return "read before " + name_values({reading->overtook});
  return reading->times == 1 ? "read" : fmt::format("read x{}", reading->times);
}

// "A, [B, C aborted], D"
std::string log_cell(const Verdict& verdict, const TopicPartition& partition) {
  const auto found = verdict.logs.find(partition);
  if (found == verdict.logs.end()) return "";
  if (!found->second) return "no leader";
  const Labels& log = *found->second;
  const auto is_aborted = [&](std::size_t place) {
    return verdict.aborted.contains(partition) && verdict.aborted.at(partition).contains(place);
  };
  constexpr std::size_t most_stretches = 8;
  Cells stretches;
  for (std::size_t next = 0; next < log.size();) {
    if (stretches.size() == most_stretches) {
      return fmt::format("{} and {} more", join(stretches, ", "), log.size() - next);
    }
    const bool aborted = is_aborted(next);
    Labels labels;
    while (next < log.size() && is_aborted(next) == aborted) labels.push_back(log[next++]);
    stretches.push_back(aborted ? "[" + name_values(labels) + " aborted]" : name_values(labels));
  }
  return log.empty() ? "empty" : join(stretches, ", ");
}

std::string wait_cell(const ComparedRun& compared, const RecordGroup& group) {
  std::optional<Duration> longest;
  for (const std::string& label : group.labels) {
    longest = std::max(longest, compared.waits[compared.places.at({group.topic, label})]);
  }
  if (!longest) return "";
  const std::string time = *longest < 1s ? fmt::format("{} ms", to_millis(*longest))
                                         : fmt::format("{:.1f} s", to_millis(*longest) / 1000.0);
  return (group.labels.size() > 1 ? ", <= " : ", ") + time;
}

std::vector<RecordGroup> record_groups(const RunComparison& comparison) {
  constexpr std::size_t most_groups = 40;
  const auto sent = [](const ComparedRun& compared) { return compared.run.verdict.records.size(); };
  const ComparedRun& fullest = *std::ranges::max_element(comparison.runs, {}, sent);
  std::vector<RecordGroup> groups;
  std::map<Cells, std::size_t> by_outcome;
  for (const RecordVerdict& own : fullest.run.verdict.records) {
    Cells outcome{own.topic, sent(fullest) > most_records_told ? "" : own.label};
    for (const ComparedRun& compared : comparison.runs) {
      const RecordVerdict* record = compared.record({own.topic, own.label});
      outcome.push_back(record != nullptr ? told_cell(*record) + fate_cell(*record) : "");
      for (const Reading& reading : own.readings) {
        outcome.push_back(record != nullptr ? read_cell(*record, reading.consumer) : "");
      }
    }
    const std::size_t row = by_outcome.try_emplace(outcome, groups.size()).first->second;
    if (row == groups.size()) {
      groups.push_back({own.topic});
      for (const Reading& reading : own.readings) groups[row].consumers.push_back(reading.consumer);
    }
    groups[row].labels.push_back(own.label);
  }
  groups.resize(std::min(groups.size(), most_groups));
  return groups;
}

// Each column has the same rows: its heading; for each group two, and one for each consumer;
// and one for each log.
class Table {
 public:
  explicit Table(const RunComparison& comparison) : groups_(record_groups(comparison)) {
    const ComparedRun& first = comparison.runs.front();
    for (const Override& varied : first.overrides) {
      varied_.push_back(varied.who.empty() ? varied.key : varied.who + ":" + varied.key);
    }
    for (const ComparedRun& compared : comparison.runs) {
      for (const auto& [partition, log] : compared.run.verdict.logs) partitions_.insert(partition);
    }
  }

  [[nodiscard]] std::size_t heading_rows() const {
    return std::max<std::size_t>(varied_.size(), 1);
  }

  [[nodiscard]] Cells row_names() const {
    Cells cells = varied_;
    cells.resize(heading_rows());
    const bool one_topic = std::ranges::all_of(
        groups_, [&](const RecordGroup& group) { return group.topic == groups_.front().topic; });
    for (const RecordGroup& group : groups_) {
      const std::string topic = one_topic ? "" : " in " + group.topic;
      const std::string name = shorten(name_values(group.labels) + topic, 24);
      cells.insert(cells.end(), {name + "  told, after", pad("", display_width(name)) + "  fate"});
      for (const NodeName& consumer : group.consumers) {
        cells.push_back(pad("", display_width(name)) + "  consumer " + shorten(consumer, 9));
      }
    }
    for (const TopicPartition& name : partitions_) {
      cells.push_back(shorten(fmt::format("log {}", name), 30));
    }
    return cells;
  }

  [[nodiscard]] Cells column(const ComparedRun& compared) const {
    Cells cells;
    for (const Override& varied : compared.overrides) cells.push_back(varied.value);
    if (varied_.empty()) cells = {compared.name};
    if (!compared.refusal.empty()) cells.emplace_back("refused");
    for (const RecordGroup& group :
         compared.refusal.empty() ? groups_ : std::vector<RecordGroup>()) {
      const RecordVerdict* record = compared.record({group.topic, group.labels.back()});
      cells.push_back(record != nullptr ? told_cell(*record) + wait_cell(compared, group)
                                        : "not sent");
      cells.push_back(record != nullptr ? fate_cell(*record) : "");
      for (const NodeName& consumer : group.consumers) {
        cells.push_back(record != nullptr ? read_cell(*record, consumer) : "");
      }
    }
    for (const TopicPartition& name : partitions_) {
      cells.push_back(log_cell(compared.run.verdict, name));
    }
    cells.resize(row_names().size());
    return cells;
  }

 private:
  std::vector<RecordGroup> groups_;
  std::set<TopicPartition> partitions_;
  Cells varied_;  // The settings that head the columns. None if variants do.
};

// A column that does not fit starts another table below.
void print_columns(const RunComparison& comparison, TextPage& page) {
  const Table table(comparison);
  std::vector<Cells> rows;
  std::vector<std::size_t> widths;
  std::size_t used = 0;
  const auto width_of = [](const Cells& cells) {
    return std::min<std::size_t>(display_width(std::ranges::max(cells, {}, display_width)), 38);
  };
  const auto append = [&](const Cells& cells) {
    rows.resize(cells.size());
    for (std::size_t i = 0; i < cells.size(); ++i) rows[i].push_back(cells[i]);
    widths.push_back(width_of(cells));
    used += 2 + widths.back();
  };
  const auto print = [&] {
    page.gap();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      page.row("  ", rows[i], widths,
               i < table.heading_rows() ? TextPage::Style::strong : TextPage::Style::plain);
    }
    rows.clear();
    widths.clear();
    used = 0;
  };
  for (const ComparedRun& compared : comparison.runs) {
    const Cells cells = table.column(compared);
    if (!rows.empty() && used + 2 + width_of(cells) > TextPage::width) print();
    if (rows.empty()) append(table.row_names());
    append(cells);
  }
  print();
}

// Runs that differ from the first in the same way are told together.
void add_partings(const RunComparison& comparison, ComparisonNotes& notes) {
  const auto words = [](const std::optional<Step>& step) {
    return step ? step->who + step->text : "";
  };
  Cells alike;
  std::vector<const ComparedRun*> different;
  for (const ComparedRun& compared : comparison.runs) {
    if (compared.difference) different.push_back(&compared);
    if (!compared.difference && compared.refusal.empty()) alike.push_back(compared.name);
  }
  if (alike.size() + different.size() < 2) return;
  const std::string& label = comparison.first_to_differ;
  const std::string since = label.empty() ? "" : ", after " + name_values({label}) + " is sent";
  notes.partings_title = different.empty() ? "All runs take the same steps" + since + "."
                                           : "Where the runs first differ" + since;
  if (!different.empty() && alike.size() > 1) {
    notes.remarks.push_back({"  ", "No step differs" + since + (label.empty() ? "" : ",") +
                                       " in: " + join(alike, "; ")});
  }
  std::optional<std::size_t> last_entry;
  while (!different.empty()) {
    const ComparedRun::Difference& difference = *different.front()->difference;
    const std::size_t here = difference.in_first_run ? difference.in_first_run->entry : SIZE_MAX;
    if (std::exchange(last_entry, here) != here) {
      notes.partings.push_back({{comparison.baseline()}, difference.in_first_run});
    }
    notes.partings.push_back({{}, difference.in_this_run});
    std::erase_if(different, [&](const ComparedRun* compared) {
      const bool same =
          words(compared->difference->in_first_run) == words(difference.in_first_run) &&
          words(compared->difference->in_this_run) == words(difference.in_this_run);
      if (same) notes.partings.back().runs.push_back(compared);
      return same;
    });
  }
}

boost::json::value step_json(const std::optional<Step>& step) {
  if (!step) return nullptr;
  return boost::json::object{
      {"ms", to_millis(step->time)}, {"who", step->who}, {"text", step->text}};
}

boost::json::object compared_json(const ComparedRun& compared) {
  boost::json::object settings;
  for (const auto& [who, key, value] : compared.overrides) {
    settings[who.empty() ? key : who + ":" + key] = value;
  }
  boost::json::object object;
  if (compared.refusal.empty()) object = report_object(compared.run);
  for (std::size_t i = 0; i < compared.waits.size(); ++i) {
    boost::json::value& wait = object["records"].as_array()[i].as_object()["ms_to_callback"];
    if (compared.waits[i]) wait = to_millis(*compared.waits[i]);
  }
  object["name"] = compared.name;
  object["settings"] = std::move(settings);
  object["refused"] = nullptr;
  if (!compared.refusal.empty()) object["refused"] = compared.refusal;
  object["parting"] = nullptr;
  if (compared.difference) {
    object["parting"] =
        boost::json::object{{"first_run", step_json(compared.difference->in_first_run)},
                            {"this_run", step_json(compared.difference->in_this_run)}};
  }
  return object;
}

}  // namespace

std::vector<Cells> comparison_columns(const RunComparison& comparison) {
  const Table table(comparison);
  std::vector<Cells> columns{table.row_names()};
  for (const ComparedRun& compared : comparison.runs) columns.push_back(table.column(compared));
  for (Cells& cells : columns) {
    cells.erase(cells.begin(), cells.begin() + static_cast<std::ptrdiff_t>(table.heading_rows()));
  }
  return columns;
}

std::vector<std::size_t> surprising_rows(const RunComparison& comparison,
                                         const ComparedRun& compared) {
  std::vector<std::size_t> rows;
  std::size_t fate_row = 1;
  for (const RecordGroup& group : record_groups(comparison)) {
    const RecordVerdict* record = compared.record({group.topic, group.labels.back()});
    if (record != nullptr && record->went_wrong()) rows.push_back(fate_row);
    for (std::size_t i = 0; record != nullptr && i < group.consumers.size(); ++i) {
      if (read_cell(*record, group.consumers[i]) == "skipped") rows.push_back(fate_row + 1 + i);
    }
    fate_row += 2 + group.consumers.size();
  }
  return rows;
}

ComparisonNotes comparison_notes(const RunComparison& comparison) {
  ComparisonNotes notes;
  add_partings(comparison, notes);
  bool skips = false;
  for (const ComparedRun& compared : comparison.runs) {
    if (!compared.refusal.empty()) {
      notes.remarks.push_back({"Refused: ", compared.name + ": " + compared.refusal});
    }
    for (const std::string& remark : compared.run.remarks) {
      notes.remarks.push_back({"Warning: ", compared.name + ": " + remark, true});
    }
    for (const Check& check : compared.run.checks) {
      if (check.held) continue;
      notes.remarks.push_back(
          {"FAILED ", fmt::format("{}, line {}: {}", compared.name, check.line, check.failure()),
           true});
    }
    skips |= compared.run.script.skipped_expectations > 0;
  }
  if (skips) {
    notes.remarks.push_back(
        {"", "Expectations are skipped: the script's own settings were changed."});
  }
  return notes;
}

void print_comparison(const RunComparison& comparison, TextPage& page) {
  using Style = TextPage::Style;
  for (const std::string& condition : comparison.conditions) page.paragraph("  ", condition);
  for (const ComparedRun& compared : comparison.runs) {
    const std::string settings = overrides_text(compared.overrides);
    if (!settings.empty() && settings != compared.name) {
      page.paragraph("  ", compared.name + ": " + settings);
    }
  }
  print_columns(comparison, page);

  const ComparisonNotes notes = comparison_notes(comparison);
  page.gap();
  if (!notes.partings_title.empty()) page.paragraph("", notes.partings_title, Style::strong);
  for (const auto& [runs, step] : notes.partings) {
    if (runs.front() == comparison.baseline()) page.gap();
    for (const ComparedRun* compared : runs) {
      page.paragraph("  ", compared->name + ":", Style::faint);
    }
    step ? print_step(*step, page) : page.line("          nothing more happens");
  }
  page.gap();
  for (const auto& [margin, text, bad] : notes.remarks) {
    page.paragraph(margin, text, bad ? Style::bad : Style::plain);
  }
}

std::string comparison_json(const RunComparison& comparison) {
  boost::json::array runs;
  for (const ComparedRun& compared : comparison.runs) runs.push_back(compared_json(compared));
  return boost::json::serialize(boost::json::object{
      {"format", 1}, {"passed", comparison.passed()}, {"runs", std::move(runs)}});
}

}  // namespace minikafka
