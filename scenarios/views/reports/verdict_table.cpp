// The verdict for people: a table with a row for each record, and a sentence on each surprise.
#include "scenarios/views/reports/report.h"

#include "scenarios/engine/apps/payment_service.h"

namespace minikafka {
namespace {

Texts told(const RecordVerdict& record, bool with_offsets) {
  Texts texts;
  for (const SendOutcome& send : record.sends) {
    std::string& text = texts.emplace_back(enum_word(send.told));
    if (send.told == Told::failed) text += ": " + error_name(send.error);
    if (send.offset.known() && with_offsets) text += fmt::format(", offset {}", send.offset);
    if (send.transaction) {
      constexpr std::array endings{"; no end", "; committed", "; aborted", "; end failed"};
      text += endings.at(static_cast<std::size_t>(send.transaction->told));
    }
  }
  return texts;
}

std::string copies_text(const RecordVerdict& record) {
  if (!record.can_count_copies()) return "?";
  const bool mixed = record.aborted_copies > 0 && record.fate != Fate::aborted;
  return fmt::format("{}{}", record.copies,
                     mixed ? fmt::format(" ({} aborted)", record.aborted_copies) : "");
}

std::string count_text(const Arrivals& output) {
  return output.known ? std::to_string(output.times) : "?";
}

std::string reads_text(const RecordVerdict& record) {
  Texts readers;
  for (const auto& [consumer, times] : record.reads) {
    if (times > 0) readers.push_back(consumer + (times > 1 ? fmt::format(" x{}", times) : ""));
  }
  for (const Reading& reading : record.readings) {
    if (reading.passed) readers.push_back(reading.consumer + " skipped");
    if (reading.overtook.empty()) continue;
    std::ranges::replace(readers, reading.consumer,
                         reading.consumer + " before " + name_values({reading.overtook}));
  }
  return readers.empty() ? "-" : join(readers, ", ");
}

// Records share a row if all their cells would be the same.
std::vector<RecordGroup> verdict_groups(const Verdict& verdict) {
  return group_records(verdict, [](const RecordVerdict& record) {
    Texts outcome = told(record, false);
    outcome.insert(outcome.end(), {copies_text(record), record.meaning(), reads_text(record)});
    for (const Arrivals& output : record.outputs) outcome.push_back(count_text(output));
    return outcome;
  });
}

// One for each topic that applications write, and for each service.
std::vector<Arrivals> output_columns(const Verdict& verdict) {
  std::vector<Arrivals> columns;
  for (const RecordVerdict& record : verdict.records) {
    for (const Arrivals& output : record.outputs) find_or_add(columns, &Arrivals::place, output);
  }
  return columns;
}

std::string balances_text(const NodeName& service, const Balances& all) {
  Texts accounts;
  for (const auto& [account, amount] : all | std::views::take(most_records_told)) {
    accounts.push_back(fmt::format("{} {}", account, amount));
  }
  const std::size_t more = all.size() - accounts.size();
  if (more > 0) accounts.push_back(fmt::format("and {} more", more));
  return fmt::format("Balances at {}, each of which began at {}: {}.", service, opening_balance,
                     join(accounts, ", "));
}

// `columns` are those of the outputs.
void add_rows(const RecordGroup& group, bool consumed, const std::vector<Arrivals>& columns,
              Table& table) {
  const RecordVerdict& record = *group.first;
  const bool single = group.count == 1;
  Table::Cell subject(group.name());
  subject.kind = "subject";
  if (single) subject.record = label_json(record.label);
  if (single && record.key && !record.tombstone) {
    subject.note = "key " + name_values({*record.key});
    subject.text += " (" + subject.note + ")";
  }
  Table::Cell fate(enum_word(record.fate) + record.besides_fate(),
                   any_has(record.anomalies, &Anomaly::where, Anomaly::Where::log));
  fate.kind = "fate";
  const Texts sends = told(record, single && columns.empty());
  std::vector<Table::Cell> cells{record.topic, subject, sends[0], copies_text(record), fate};
  if (consumed) {
    cells.emplace_back(reads_text(record),
                       any_has(record.anomalies, &Anomaly::where, Anomaly::Where::reader));
  }
  for (const Arrivals& column : columns) {
    const auto output = std::ranges::find(record.outputs, column.place, &Arrivals::place);
    cells.emplace_back(output != record.outputs.end() ? count_text(*output) : "-",
                       any_has(record.anomalies, &Anomaly::place, column.place));
  }

  const Style style = record.went_wrong() ? Style::bad : Style::plain;
  table.body.push_back({cells, style});
  for (const std::string& again : first_of(sends, most_records_told).subspan(1)) {
    table.body.push_back({{"", "(again)", again}, style});
    table.body.back().cells.resize(cells.size(), "");
    table.body.back().cells[1].kind = subject.kind;
  }
}

}  // namespace

std::vector<RecordGroup> group_records(const Verdict& verdict, const RecordOutcome& outcome_of) {
  const bool many = verdict.records.size() > most_records_told ||
                    !std::ranges::all_of(verdict.records, &SentRecord::is_labelled);
  std::vector<RecordGroup> groups;
  std::map<Texts, std::size_t> places;
  for (const RecordVerdict& record : verdict.records) {
    Texts outcome = outcome_of(record);
    outcome.insert(outcome.end(), {record.topic, many ? "" : record.label});
    const auto [place, is_new] = places.try_emplace(std::move(outcome), groups.size());
    if (is_new) groups.push_back({&record});
    groups[place->second].labels.push_back(record.label);
    groups[place->second].count += record.count;
  }
  return groups;
}

std::vector<const RecordVerdict*> records_in_table(const Verdict& verdict) {
  return transformed(first_of(verdict_groups(verdict), most_groups_shown), &RecordGroup::first);
}

void print_fates(const Verdict& verdict, ReportWriter& out) {
  for (const std::string& why : verdict.left_out) {
    out.paragraph("    ", "Some records cannot be judged: " + why + ".", Style::bad);
  }
  if (verdict.records.empty()) return;
  const bool consumed = std::ranges::any_of(
      verdict.records, [](const RecordVerdict& record) { return !record.reads.empty(); });
  const std::vector<Arrivals> columns = output_columns(verdict);
  std::vector<Table::Cell> head{"topic", "record", "producer was told", "copies", "fate"};
  if (!columns.empty()) head[2] = "told";  // The room is needed, and so offsets go too.
  if (consumed) head.emplace_back("read by");
  for (const Arrivals& column : columns) {
    const char* kind = column.is_service ? "charged" : "output";
    const auto of_its_kind = std::ranges::count(columns, column.is_service, &Arrivals::is_service);
    head.emplace_back(of_its_kind > 1 ? column.place : kind);
  }

  Table table{.margin = "    ", .head = {{head, Style::faint}}};
  const std::vector<RecordGroup> groups = verdict_groups(verdict);
  for (const RecordGroup& group : first_of(groups, most_groups_shown)) {
    add_rows(group, consumed, columns, table);
  }
  out.table(table);
  if (groups.size() <= most_groups_shown) return;
  out.paragraph("    ",
                fmt::format("({} more rows: see --json)", groups.size() - most_groups_shown));
}

Texts meanings_of(const Verdict& verdict) {
  using Meaning = std::pair<std::string, RecordGroup>;
  std::vector<Meaning> meanings;
  for (const auto& [first, labels, count] : verdict_groups(verdict)) {
    const std::string text = first->meaning();
    if (text.empty()) continue;
    RecordGroup& same = find_or_add(meanings, &Meaning::first, {text, {}}).second;
    add_all(same.labels, labels);
    same.count += count;
  }
  Texts sentences;
  for (const auto& [text, group] : meanings) {
    sentences.push_back((group.count > 1 ? "Each of " : "") + group.name() + ": " + text);
  }
  for (const auto& [service, balances] : verdict.balances) {
    if (!balances.empty()) sentences.push_back(balances_text(service, balances));
  }
  add_all(sentences, verdict.stuck);
  return sentences;
}

void print_verdict(const Verdict& verdict, ReportWriter& out) {
  out.gap();
  const bool none_sent = verdict.records.empty() && verdict.left_out.empty();
  out.line(none_sent ? "Verdict: no record was sent." : "Verdict", Style::strong);
  print_fates(verdict, out);
  out.gap();
  for (const std::string& sentence : meanings_of(verdict)) out.paragraph("    ", sentence);
}

}  // namespace minikafka
