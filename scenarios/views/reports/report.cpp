#include "scenarios/views/reports/report.h"

#include "common/base/plot.h"
#include "scenarios/engine/script/course.h"

namespace minikafka {
namespace {

// The latency and the throughput of each producer, as plots.

// Of the records of one producer that became safe.
struct Timings {
  std::string producer;
  std::vector<double> values;  // Its records' waits, in ms.
  Time first_sent = Time::max();
  Time last_safe;
};

double in_millis(Duration time) { return std::max(static_cast<double>(time.count()) / 1000, 0.1); }

// In a transaction, a record's wait lasts until the commit.
std::vector<Timings> timings_in(const Verdict& verdict, const std::string& topic) {
  std::vector<Timings> all;
  for (const RecordVerdict& record : verdict.records) {
    const SendOutcome& send = record.sends.back();
    if (record.topic != topic || !send.promised()) continue;
    Timings& own = find_or_add(all, &Timings::producer, {send.producer});
    const Time safe = send.transaction ? send.transaction->told_at : send.sent_at + send.waited;
    own.values.push_back(in_millis(safe - send.sent_at));
    own.first_sent = std::min(own.first_sent, send.sent_at);
    own.last_safe = std::max(own.last_safe, safe);
  }
  return all;
}

Plot plot_of(const action::Plot& asked, const Verdict& verdict, int width) {
  Plot plot{"Latency: each record's wait until its producer knows the outcome, in ms"};
  if (asked.of != action::Plot::Of::latency) plot = {"Throughput, in records a second", true};
  std::vector<Timings> timings = timings_in(verdict, asked.topic);
  if (timings.empty()) plot.title += ": no record in " + asked.topic + " was acknowledged.";
  for (auto& [producer, values, first_sent, last_safe] : timings) {
    const double seconds = in_millis(last_safe - first_sent) / 1000;
    if (plot.has_bars) values = {static_cast<double>(values.size()) / seconds};
    std::ranges::sort(values);
  }
  const LogScale scale(flattened(timings, &Timings::values), width);
  plot.axis = scale.axis();
  for (const Timings& each : timings) {
    plot.rows.push_back({each.producer, each.values[each.values.size() / 2]});
    for (const double value : each.values) plot.rows.back().columns.insert(scale.column(value));
  }
  return plot;
}

void print_plots(const Run& run, ReportWriter& out) {
  for (const auto& [title, has_bars, axis, rows] : plots_of(run, 48)) {
    out.gap();
    out.paragraph("", title, Style::strong);
    if (rows.empty()) continue;
    out.line(fmt::format("{:16}{:>9}  {}", "", has_bars ? "" : "median", axis), Style::faint);
    for (const auto& [producer, median, columns] : rows) {
      std::string marks(*columns.rbegin() + 1, has_bars ? '#' : ' ');
      for (const std::size_t column : columns) marks[column] = has_bars ? '#' : '*';
      const std::string name = pad(shorten(producer, 12), 12);
      out.line(fmt::format("    {}{:9.{}f}  {}", name, median, has_bars ? 0 : 1, marks));
    }
  }
}

// The glossary's sentence for each term that the script names.
void print_terms(const Script& script, ReportWriter& out) {
  for (const action::Terms* terms : actions_in<action::Terms>(script.lines)) {
    out.gap();
    out.line("New words", Style::strong);
    for (const std::string& name : terms->names) {
      out.paragraph("    ", glossary_entry(name).in_short());
    }
  }
}

void print_expectations(const Run& run, ReportWriter& out) {
  const std::int64_t total = std::ssize(run.expectations);
  const std::size_t failed = run.failures().size();
  for (const Expectation& failure : run.failures()) {
    out.paragraph("", fmt::format("FAILED {}:{}", run.script.name, failure.line), Style::bad);
    out.paragraph("    expected: ", failure.text);
    out.paragraph("    found:    ", failure.found);
  }
  if (failed > 0) {
    out.line(fmt::format("{} of {} failed.", failed, count_of(total, "expectation")), Style::bad);
  } else if (total > 0) {
    out.line(count_of(total, "expectation") + all_held, Style::good);
  }
  if (run.script.skipped_expectations > 0) {
    out.paragraph("", count_of(run.script.skipped_expectations, "expectation") +
                          " skipped: the script's own settings were changed.");
  }
}

JsonObject send_json(const SendOutcome& send) {
  return {
      {"producer", send.producer},
      {"told", enum_word(send.told)},
      {"partition", null_unless(send.partition >= 0, send.partition)},
      {"offset", null_unless(send.offset.known(), send.offset)},
      {"error", null_unless(send.error != ErrorCode::none, error_name(send.error))},
      {"transaction", null_if_empty(send.transaction ? enum_word(send.transaction->told) : "")}};
}

JsonObject expectation_json(const Expectation& expectation) {
  return {{"line", expectation.line},
          {"text", expectation.text},
          {"held", expectation.held},
          {"found", null_unless(!expectation.held, expectation.found)}};
}

}  // namespace

std::vector<Plot> plots_of(const Run& run, int width) {
  return transformed(actions_in<action::Plot>(run.script.lines),
                     [&](const auto* asked) { return plot_of(*asked, run.verdict, width); });
}

void print_report(const Run& run, ReportWriter& out, const Texts& chapters) {
  print_terms(run.script, out);
  print_verdict(run.verdict, out);
  print_plots(run, out);
  for (const Prediction& prediction : run.predictions) {
    out.gap();
    if (run.predictions.size() > 1) {
      out.paragraph("Predict: ", prediction.question, Style::question);
    }
    out.paragraph("Answer:  ", prediction.answer);
  }
  if (run.predictions.empty() || !run.passed()) out.gap();
  print_expectations(run, out);
  const auto others =
      filtered(run.script.variants, [&](auto& each) { return each.name != run.script.variant; });
  if (!others.empty()) {
    const std::string settings =
        others.size() == 1 ? " (" + overrides_text(others[0].overrides) + ")" : "";
    out.paragraph("Try --variant ", join(names_of(others), ", or ") + settings);
  }
  if (!chapters.empty()) out.paragraph("Read the code: ", "minikafka tour " + join(chapters, " "));
}

JsonObject record_json(const RecordVerdict& record) {
  JsonObject reads, overtook, outputs, effects;
  for (const auto& [consumer, times] : record.reads) reads[consumer] = times;
  for (const Reading& reading : record.readings) {
    if (!reading.overtook.empty()) overtook[reading.consumer] = reading.overtook;
  }
  for (const Arrivals& output : record.outputs) {
    (output.is_service ? effects : outputs)[output.place] = null_unless(output.known, output.times);
  }
  return {{"topic", record.topic},
          {"label", record.label},
          {"sends", json_array(record.sends, send_json)},
          {"copies", record.copies},
          {"fate", enum_word(record.fate)},
          {"reordered", record.has(Anomaly::reordered)},
          {"aborted_copies", record.aborted_copies},
          {"torn", record.has(Anomaly::torn)},
          {"reads", reads},
          {"outputs", outputs},
          {"effects", effects},
          {"skipped", record.places_of(Anomaly::skipped)},
          {"repeated", record.places_of(Anomaly::repeated)},
          {"key", record.key},
          {"overtook", overtook}};
}

JsonObject step_json(const Step& step) {
  return {{"ms", to_millis(step.time)}, {"who", step.who}, {"text", step.text}};
}

JsonObject run_json(const Run& run) {
  JsonObject logs;
  for (const auto& [name, log] : run.verdict.logs) {
    json::value& labels = logs[fmt::format("{}", name)];
    if (log) labels = json_array(*log, &ListedRecord::label);
  }
  return {{"format", 1},
          {"passed", run.passed()},
          {"title", run.script.title},
          {"variant", null_if_empty(run.script.variant)},
          {"seed", run.script.seed},
          {"records", json_array(run.verdict.records, record_json)},
          {"logs", logs},
          {"balances", run.verdict.balances},
          {"predictions", run.predictions},
          {"faults", run.faults},
          {"checks", json_array(run.expectations, expectation_json)},
          {"skipped", run.script.skipped_expectations},
          {"warnings", run.remarks},
          {"stuck", run.verdict.stuck}};
}

}  // namespace minikafka
