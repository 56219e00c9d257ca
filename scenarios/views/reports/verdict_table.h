// The verdict for people: a table with a row for each record, and a sentence on each surprise.
#pragma once

#include "scenarios/engine/verdict/verdict.h"
#include "scenarios/views/reports/report_writer.h"

namespace minikafka {

void print_verdict(const Verdict& verdict, ReportWriter& out);

// Its parts, which a page shows in different places: the table, and the sentences below it.
void print_fates(const Verdict& verdict, ReportWriter& out);
[[nodiscard]] std::vector<std::string> meanings_of(const Verdict& verdict);

// The first record of each row of that table.
[[nodiscard]] std::vector<const RecordVerdict*> records_in_table(const Verdict& verdict);

// The records that share a row of a table.
struct RecordGroup {
  const RecordVerdict* first;
  Labels labels;
};
using RecordOutcome = std::function<std::vector<std::string>(const RecordVerdict&)>;
// Of a few records, each is a group. Of many, those of a topic with the same outcome are one.
[[nodiscard]] std::vector<RecordGroup> group_records(const Verdict& verdict,
                                                     const RecordOutcome& outcome_of);
constexpr std::size_t most_groups_shown = 40;

}  // namespace minikafka
