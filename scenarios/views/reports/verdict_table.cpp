#include "scenarios/views/reports/verdict_table.h"

#include "common/base/format.h"
#include "common/base/text.h"
#include "common/records/summary.h"
#include "scenarios/engine/apps/payment_service.h"
#include "scenarios/views/story/step.h"

namespace minikafka {
namespace {

using Style = TextPage::Style;

constexpr std::size_t most_rows = 40;

// One record, or in a long table all those of a topic that had the same outcome.
struct Row {
  const RecordVerdict* first;
  Labels labels;
};

std::vector<std::string> told(const RecordVerdict& record, bool with_offsets) {
  std::vector<std::string> texts;
  for (const SendOutcome& send : record.sends) {
    texts.emplace_back(told_word(send.told));
    if (send.told == Told::failed) texts.back() += ": " + error_name(send.error);
    if (send.offset.known() && with_offsets) {
      texts.back() += fmt::format(", offset {}", send.offset);
    }
    if (send.transaction) {
      constexpr std::array endings{"; no end", "; committed", "; aborted", "; end failed"};
      texts.back() += endings.at(static_cast<std::size_t>(send.transaction->told));
    }
  }
  return texts;
}

std::string fate_text(const RecordVerdict& record) {
  return std::string(fate_word(record.fate)) + record.besides_fate();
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
  std::vector<std::string> readers;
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

// In a long table, records share a row if all their cells would be the same.
std::vector<Row> rows_of(const Verdict& verdict) {
  const bool fold = verdict.records.size() > most_records_told;
  std::vector<Row> rows;
  std::map<std::vector<std::string>, std::size_t> places;
  for (const RecordVerdict& record : verdict.records) {
    std::vector<std::string> outcome = told(record, false);
    outcome.insert(outcome.end(),
                   {record.topic, copies_text(record), record.meaning(), fate_text(record),
                    reads_text(record), fold ? "" : record.label});
    for (const Arrivals& output : record.outputs) outcome.push_back(count_text(output));
    const auto [place, is_new] = places.try_emplace(std::move(outcome), rows.size());
    if (is_new) rows.push_back({&record});
    rows[place->second].labels.push_back(record.label);
  }
  return rows;
}

// The column that has most to spare gives way until the table fits. Its cells then take more lines,
// and no word is broken while another column can avoid that.
std::vector<std::size_t> column_widths(const std::vector<std::vector<std::string>>& cells) {
  std::vector<std::size_t> widths(cells.front().size());
  std::vector<std::size_t> longest_words(widths.size());
  std::size_t total = 2;
  for (std::size_t i = 0; i < widths.size(); ++i) {
    for (const auto& row : cells) {
      widths[i] = std::max(widths[i], display_width(row[i]));
      for (const std::string& word : split(row[i], ' ')) {
        longest_words[i] = std::max(longest_words[i], display_width(word));
      }
    }
    total += widths[i] + 2;
  }
  for (; total > TextPage::width && std::ranges::max(widths) > 6; --total) {
    std::size_t chosen = std::ranges::max_element(widths) - widths.begin();
    std::size_t most_to_spare = 0;
    for (std::size_t i = 0; i < widths.size(); ++i) {
      if (widths[i] <= longest_words[i] + most_to_spare) continue;
      most_to_spare = widths[i] - longest_words[i];
      chosen = i;
    }
    --widths[chosen];
  }
  return widths;
}

// One for each topic that applications write, and for each service.
std::vector<Arrivals> output_columns(const Verdict& verdict) {
  std::vector<Arrivals> columns;
  for (const RecordVerdict& record : verdict.records) {
    for (const Arrivals& output : record.outputs) {
      if (std::ranges::count(columns, output.place, &Arrivals::place) == 0) {
        columns.push_back(output);
      }
    }
  }
  return columns;
}

std::string output_heading(const Arrivals& column, const std::vector<Arrivals>& columns) {
  if (std::ranges::count(columns, column.is_service, &Arrivals::is_service) > 1) {
    return column.place;
  }
  return column.is_service ? "charged" : "output";
}

std::string balances_text(const NodeName& service, const std::map<std::string, std::int64_t>& all) {
  std::vector<std::string> accounts;
  for (const auto& [account, amount] : all) {
    if (accounts.size() == most_records_told) {
      accounts.push_back(fmt::format("and {} more", all.size() - most_records_told));
      break;
    }
    accounts.push_back(fmt::format("{} {}", printable(account), amount));
  }
  return fmt::format("Balances at {}, each of which began at {}: {}.", service,
                     PaymentDatabase::opening_balance, join(accounts, ", "));
}

void add_row(const Row& row, bool consumed, const std::vector<Arrivals>& columns,
             VerdictTable& table) {
  const RecordVerdict& record = *row.first;
  const auto add = [&](std::vector<std::string> cells, std::vector<std::size_t> surprising) {
    cells.resize(table.head.size());
    table.rows.push_back({std::move(cells), &record, record.went_wrong(), std::move(surprising)});
  };
  const auto has_anomaly_in = [&](Anomaly::Where where) {
    return std::ranges::count(record.anomalies, where, &Anomaly::where) > 0;
  };
  std::vector<std::size_t> surprising;
  if (has_anomaly_in(Anomaly::Where::log)) surprising.push_back(VerdictTable::fate_column);
  const std::vector<std::string> sends = told(record, row.labels.size() == 1 && columns.empty());
  std::vector<std::string> cells{record.topic, name_values(row.labels), sends[0],
                                 copies_text(record), fate_text(record)};
  if (row.labels.size() == 1 && record.key && !record.tombstone) {
    cells[VerdictTable::record_column] += " (key " + name_values({*record.key}) + ")";
  }
  if (has_anomaly_in(Anomaly::Where::reader)) surprising.push_back(cells.size());
  if (consumed) cells.push_back(printable(reads_text(record)));
  for (const Arrivals& column : columns) {
    const auto output = std::ranges::find(record.outputs, column.place, &Arrivals::place);
    const bool found = output != record.outputs.end();
    if (std::ranges::count(record.anomalies, column.place, &Anomaly::place) > 0) {
      surprising.push_back(cells.size());
    }
    cells.push_back(found ? count_text(*output) : "-");
  }
  add(std::move(cells), std::move(surprising));
  table.rows.back().single = row.labels.size() == 1;
  for (std::size_t again = 1; again < std::min(sends.size(), most_records_told); ++again) {
    add({"", "(again)", sends[again]}, {});
  }
}

std::vector<std::string> meanings_of(const std::vector<Row>& rows) {
  std::vector<std::pair<std::string, Labels>> meanings;
  for (const Row& row : rows) {
    const std::string text = row.first->meaning();
    if (text.empty()) continue;
    auto same = std::ranges::find(meanings, text, &decltype(meanings)::value_type::first);
    if (same == meanings.end()) same = meanings.insert(same, {text, {}});
    same->second.insert(same->second.end(), row.labels.begin(), row.labels.end());
  }
  std::vector<std::string> sentences;
  for (const auto& [text, labels] : meanings) {
    sentences.push_back((labels.size() > 1 ? "Each of " : "") + name_values(labels) + ": " + text);
  }
  return sentences;
}

void print_table(const VerdictTable& table, TextPage& page) {
  std::vector<std::vector<std::string>> cells{table.head};
  std::vector<Style> styles{Style::faint};
  for (const VerdictTable::Row& row : table.rows) {
    cells.push_back(row.cells);
    styles.push_back(row.surprise ? Style::bad : Style::plain);
  }
  const std::vector<std::size_t> widths = column_widths(cells);
  for (std::size_t row = 0; row < cells.size(); ++row) {
    page.row("    ", cells[row], widths, styles[row]);
  }
  if (table.more_rows > 0) {
    page.line(fmt::format("    ({} more rows: see --json)", table.more_rows));
  }
}

}  // namespace

VerdictTable verdict_table(const Verdict& verdict) {
  const std::vector<Row> rows = rows_of(verdict);
  VerdictTable table{.head = {"topic", "record", "producer was told", "copies", "fate"},
                     .more_rows = rows.size() - std::min(rows.size(), most_rows),
                     .meanings = meanings_of(rows)};
  const bool consumed =
      std::ranges::any_of(rows, [](auto& row) { return !row.first->reads.empty(); });
  if (consumed) table.head.emplace_back("read by");
  const std::vector<Arrivals> columns = output_columns(verdict);
  if (!columns.empty()) table.head[2] = "told";  // The room is needed, and so offsets go too.
  for (const Arrivals& column : columns) table.head.push_back(output_heading(column, columns));
  for (std::size_t i = 0; i < rows.size() - table.more_rows; ++i) {
    add_row(rows[i], consumed, columns, table);
  }
  for (const auto& [service, balances] : verdict.balances) {
    if (!balances.empty()) table.meanings.push_back(balances_text(service, balances));
  }
  return table;
}

void print_verdict(const Verdict& verdict, TextPage& page) {
  page.gap();
  const bool none_sent = verdict.records.empty() && verdict.left_out.empty();
  page.line(none_sent ? "Verdict: no record was sent." : "Verdict", Style::strong);
  for (const std::string& why : verdict.left_out) {
    page.paragraph("    ", "Some records cannot be judged: " + why + ".", Style::bad);
  }
  if (verdict.records.empty()) return;
  const VerdictTable table = verdict_table(verdict);
  print_table(table, page);
  page.gap();
  for (const std::string& sentence : table.meanings) page.paragraph("    ", sentence);
}

}  // namespace minikafka
