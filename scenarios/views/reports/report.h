// How a run ended, as text and as JSON.
#pragma once

#include "scenarios/engine/search/search.h"
#include "scenarios/views/reports/json.h"
#include "scenarios/views/reports/report_writer.h"

namespace minikafka {

// The verdict, the answers to the predictions, the expectations, and what to try and read next.
void print_report(const Run& run, ReportWriter& out, const Texts& chapters = {});

// What each producer of a topic has paid for its guarantee, in time. The scale is logarithmic.
struct Plot {
  struct Row {
    std::string producer;
    double median = 0;
    std::set<std::size_t> columns;  // Of its values. A bar has one, at which it ends.
  };

  std::string title;
  bool has_bars = false;  // Otherwise each value is a dot.
  std::string axis;       // Each power of ten, at its column.
  std::vector<Row> rows;
};
BOOST_DESCRIBE_STRUCT(Plot::Row, (), (producer, median, columns))
BOOST_DESCRIBE_STRUCT(Plot, (), (title, has_bars, axis, rows))

// Those that the script's `plot` lines ask for, about `width` columns wide.
[[nodiscard]] std::vector<Plot> plots_of(const Run& run, int width);

// What --json prints. docs/scenario-language.md describes it.
[[nodiscard]] JsonObject run_json(const Run& run);
[[nodiscard]] JsonObject record_json(const RecordVerdict& record);
[[nodiscard]] JsonObject step_json(const Step& step);

BOOST_DESCRIBE_STRUCT(FaultOutcome, (), (line, text, fired))
BOOST_DESCRIBE_STRUCT(Prediction, (), (question, answer))

// The words with which a run and a search end if all is well. The lab's marking looks for them.
inline const std::string all_held = " held.";
inline const std::string no_counterexample_in = " counterexample in ";

// What a search is about to try, and what it found.
void print_plan(const searching::Search& search, ReportWriter& out);
void print_result(const searching::SearchResult& result, ReportWriter& out);

// The verdict for people: a table with a row for each record, and a sentence on each surprise.
void print_verdict(const Verdict& verdict, ReportWriter& out);

// Its parts, which a page shows in different places: the table, and the sentences below it.
void print_fates(const Verdict& verdict, ReportWriter& out);
[[nodiscard]] Texts meanings_of(const Verdict& verdict);

// The first record of each row of that table.
[[nodiscard]] std::vector<const RecordVerdict*> records_in_table(const Verdict& verdict);

// The records that share a row of a table.
struct RecordGroup {
  const RecordVerdict* first;
  Labels labels;
  std::int64_t count = 0;  // On a live cluster, one label may stand for many records.

  [[nodiscard]] std::string name() const {
    const bool all_named = count == std::ssize(labels) && !contains(labels, unnamed_label);
    return all_named ? name_values(labels) : count_of(count, "record");
  }
};
using RecordOutcome = std::function<Texts(const RecordVerdict&)>;
// Of a few records, each is a group. Of many, those of a topic with the same outcome are one.
[[nodiscard]] std::vector<RecordGroup> group_records(const Verdict& verdict,
                                                     const RecordOutcome& outcome_of);
constexpr std::size_t most_groups_shown = 40;

// For a narrow column. Long labels often differ only in a number, so their last one stays:
// "paymen~1001~".
[[nodiscard]] std::string shorten_label(const std::string& label, std::size_t width);

}  // namespace minikafka
