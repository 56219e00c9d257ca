// The latency and the throughput of each producer, as plots.
#include "common/base/plot.h"
#include "scenarios/views/reports/report.h"

namespace minikafka {
namespace {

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
    Timings* own = find_by(all, &Timings::producer, send.producer);
    if (own == nullptr) own = &all.emplace_back(Timings{send.producer});
    const Time safe = send.transaction ? send.transaction->told_at : send.sent_at + send.waited;
    own->values.push_back(in_millis(safe - send.sent_at));
    own->first_sent = std::min(own->first_sent, send.sent_at);
    own->last_safe = std::max(own->last_safe, safe);
  }
  return all;
}

Plot plot_of(const action::Plot& asked, const Verdict& verdict, int width) {
  Plot plot{"Latency: each record's wait until its producer knows the outcome, in ms"};
  if (asked.of != action::Plot::Of::latency) plot = {"Throughput, in records a second", true};
  std::vector<Timings> timings = timings_in(verdict, asked.topic);
  if (timings.empty()) plot.title += ": no record in " + asked.topic + " was acknowledged.";
  std::vector<double> all;
  for (auto& [producer, values, first_sent, last_safe] : timings) {
    const double seconds = in_millis(last_safe - first_sent) / 1000;
    if (plot.has_bars) values = {static_cast<double>(values.size()) / seconds};
    std::ranges::sort(values);
    add_all(all, values);
  }
  const LogScale scale(all, width);
  plot.axis = scale.axis();
  for (const Timings& each : timings) {
    plot.rows.push_back({each.producer, each.values[each.values.size() / 2]});
    for (const double value : each.values) plot.rows.back().columns.insert(scale.column(value));
  }
  return plot;
}

}  // namespace

std::vector<Plot> plots_of(const Run& run, int width) {
  return transformed(actions_in<action::Plot>(run.script.lines),
                     [&](const auto* asked) { return plot_of(*asked, run.verdict, width); });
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

}  // namespace minikafka
