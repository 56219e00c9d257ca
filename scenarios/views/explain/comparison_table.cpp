// The outcomes of several runs side by side. Each group of records has a row for what its producer
// was told, one for its fate and one for each consumer. Below them, each log has a row.
#include "scenarios/engine/script/configure.h"
#include "scenarios/views/explain/comparison.h"
#include "scenarios/views/reports/report.h"

namespace minikafka {
namespace {

std::string fate_cell(const RecordVerdict& record) {
  const std::int64_t copies = record.copies - record.aborted_copies;
  std::string cell =
      fmt::format("{}{}{}", enum_word(record.fate), copies > 1 ? fmt::format(" x{}", copies) : "",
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
  if (!verdict.logs.contains(partition)) return "";
  if (!verdict.logs.at(partition)) return "no leader";
  const std::vector<ListedRecord>& log = *verdict.logs.at(partition);
  const auto is_aborted = [&](std::size_t i) {
    return log[i].status == TransactionStatus::aborted;
  };
  constexpr std::size_t most_stretches = 8;
  Texts stretches;
  for (std::size_t next = 0; next < log.size();) {
    if (stretches.size() == most_stretches) {
      return fmt::format("{} and {} more", join(stretches, ", "), log.size() - next);
    }
    const bool aborted = is_aborted(next);
    Labels labels;
    while (next < log.size() && is_aborted(next) == aborted) labels.push_back(log[next++].label);
    stretches.push_back(aborted ? "[" + name_values(labels) + " aborted]" : name_values(labels));
  }
  return log.empty() ? "empty" : join(stretches, ", ");
}

std::string wait_cell(const ComparedRun& compared, const RecordGroup& group) {
  std::optional<Duration> longest;
  for (const std::string& label : group.labels) {
    const SendOutcome& first = compared.record({group.first->topic, label})->sends.front();
    if (first.told != Told::pending && longest < first.waited) longest = first.waited;
  }
  if (!longest) return "";
  const std::string time = *longest < 1s ? fmt::format("{} ms", to_millis(*longest))
                                         : fmt::format("{:.1f} s", to_millis(*longest) / 1000.0);
  return (group.labels.size() > 1 ? ", <= " : ", ") + time;
}

// Under load, records share their rows if they had the same outcome in every run.
std::vector<RecordGroup> compared_groups(const RunComparison& comparison) {
  const auto sent = [](const ComparedRun& compared) { return compared.run.verdict.records.size(); };
  const ComparedRun& fullest = *std::ranges::max_element(comparison.runs, {}, sent);
  auto groups = group_records(fullest.run.verdict, [&](const RecordVerdict& own) {
    Texts outcome;
    for (const ComparedRun& compared : comparison.runs) {
      const RecordVerdict* record = compared.record({own.topic, own.label});
      outcome.push_back(record != nullptr ? record->told_words() + fate_cell(*record) : "");
      for (const Reading& reading : own.readings) {
        outcome.push_back(record != nullptr ? read_cell(*record, reading.consumer) : "");
      }
    }
    return outcome;
  });
  groups.resize(std::min(groups.size(), most_groups_shown));
  return groups;
}

// Variants head their columns by name. Under --vary, each setting that is varied has a row.
std::vector<Table::Row> heading_rows(const std::vector<ComparedRun>& runs) {
  std::vector<Table::Row> rows;
  for (const Override& varied : runs.front().overrides) {
    rows.push_back({{varied.target()}, Style::strong});
  }
  const bool of_variants = rows.empty();
  if (of_variants) rows.push_back({{""}, Style::strong});
  for (const ComparedRun& compared : runs) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      Table::Cell cell(of_variants ? compared.name : compared.overrides[i].value);
      cell.run = compared.number;
      if (of_variants) cell.note = overrides_text(compared.overrides);
      rows[i].cells.push_back(cell);
    }
  }
  return rows;
}

// A row stands out if its runs differ. A run that was refused has empty cells.
Table::Row outcome_row(const std::vector<ComparedRun>& runs, const std::string& name,
                       const std::function<Table::Cell(const ComparedRun&)>& cell_of) {
  Table::Row row{{name}};
  std::set<std::string> outcomes;
  for (const ComparedRun& compared : runs) {
    row.cells.push_back(compared.number ? cell_of(compared) : "");
    if (compared.number) outcomes.insert(row.cells.back().text);
  }
  if (outcomes.size() > 1) row.style = Style::strong;
  return row;
}

void add_group(const std::vector<ComparedRun>& runs, const RecordGroup& group,
               const std::string& name, Table& table) {
  const RecordName last{group.first->topic, group.labels.back()};
  const std::string indent = pad("", display_width(name) + 2);
  const auto add = [&](const std::string& about, const char* if_not_sent, const auto& cell_of) {
    table.body.push_back(outcome_row(runs, about, [&](const ComparedRun& run) {
      return run.record(last) != nullptr ? cell_of(run, *run.record(last)) : if_not_sent;
    }));
  };
  add(name + "  told, after", "not sent", [&](const ComparedRun& run, const RecordVerdict& record) {
    return Table::Cell(record.told_words() + wait_cell(run, group));
  });
  add(indent + "fate", "", [](const ComparedRun&, const RecordVerdict& record) {
    return Table::Cell(fate_cell(record), record.went_wrong());
  });
  for (const Reading& reading : group.first->readings) {
    const auto cell_of = [&](const ComparedRun&, const RecordVerdict& record) {
      const bool skipped = record.has(Anomaly::skipped, reading.consumer);
      return Table::Cell(read_cell(record, reading.consumer), skipped);
    };
    add(indent + "consumer " + shorten(reading.consumer, 9), "", cell_of);
  }
}

}  // namespace

Table comparison_table(const RunComparison& comparison) {
  const std::vector<ComparedRun>& runs = comparison.runs;
  Table table{.margin = "  ", .head = heading_rows(runs), .side_by_side = true};
  const std::vector<RecordGroup> groups = compared_groups(comparison);
  std::set<std::string> topics;
  for (const RecordGroup& group : groups) topics.insert(group.first->topic);
  for (const RecordGroup& group : groups) {
    const std::string topic = topics.size() == 1 ? "" : " in " + group.first->topic;
    add_group(runs, group, shorten_label(name_values(group.labels) + topic, 24), table);
  }

  std::set<TopicPartition> partitions;
  for (const ComparedRun& compared : runs) {
    for (const auto& [partition, log] : compared.run.verdict.logs) partitions.insert(partition);
  }
  for (const TopicPartition& name : partitions) {
    const auto cell_of = [&](const ComparedRun& compared) {
      return log_cell(compared.run.verdict, name);
    };
    table.body.push_back(outcome_row(runs, shorten(fmt::format("log {}", name), 30), cell_of));
  }

  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (runs[i].number) continue;
    if (table.body.empty()) table.body.push_back({std::vector<Table::Cell>(runs.size() + 1, "")});
    Table::Cell& first = table.body.front().cells[i + 1];
    first.text = first.kind = "refused";
  }
  return table;
}

}  // namespace minikafka
