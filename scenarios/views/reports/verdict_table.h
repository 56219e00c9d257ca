// The verdict for people: a table with a row for each record, and a sentence on each surprise.
#pragma once

#include "scenarios/engine/ledger/judge.h"
#include "scenarios/views/reports/text_page.h"

namespace minikafka {

// The table of fates, and a sentence on each kind of surprise in it.
struct VerdictTable {
  struct Row {
    std::vector<std::string> cells;
    const RecordVerdict* record = nullptr;  // The first of those that the row stands for.
    bool surprise = false;
    std::vector<std::size_t> surprising_cells;
    bool single = false;  // It stands for that record alone.
  };
  static constexpr std::size_t record_column = 1;
  static constexpr std::size_t fate_column = 4;

  std::vector<std::string> head;
  std::vector<Row> rows;
  std::size_t more_rows = 0;  // Those left out of a very long table.
  std::vector<std::string> meanings;
};

[[nodiscard]] VerdictTable verdict_table(const Verdict& verdict);
void print_verdict(const Verdict& verdict, TextPage& page);

}  // namespace minikafka
