#include "scenarios/views/reports/plots.h"

#include "common/base/plot.h"

namespace minikafka {
namespace {

// Of the records of one producer that became safe.
struct Timings {
  std::string producer;
  std::vector<double> waits;  // In ms.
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
    own->waits.push_back(in_millis(safe - send.sent_at));
    own->first_sent = std::min(own->first_sent, send.sent_at);
    own->last_safe = std::max(own->last_safe, safe);
  }
  return all;
}

Plot plot_of(const action::Plot& asked, const Verdict& verdict) {
  Plot plot{"Latency: each record's wait until its producer knows the outcome, in ms"};
  if (asked.of != action::Plot::Of::latency) plot = {"Throughput, in records a second", true};
  for (auto& [producer, waits, first_sent, last_safe] : timings_in(verdict, asked.topic)) {
    const double seconds = in_millis(last_safe - first_sent) / 1000;
    const double rate = static_cast<double>(waits.size()) / seconds;
    std::ranges::sort(waits);
    plot.rows.push_back({producer, plot.has_bars ? std::vector{rate} : waits});
  }
  if (plot.rows.empty()) plot.title += ": no record in " + asked.topic + " was acknowledged.";
  return plot;
}

void print_plot(const Plot& plot, ReportWriter& out) {
  out.gap();
  out.paragraph("", plot.title, Style::strong);
  if (plot.rows.empty()) return;
  std::vector<double> all;
  for (const Plot::Row& row : plot.rows) add_all(all, row.values);
  const LogScale scale(all, 48);
  out.line(fmt::format("{:16}{:>9}  {}", "", plot.has_bars ? "" : "median", scale.axis()),
           Style::faint);
  for (const auto& [producer, values] : plot.rows) {
    const double median = values[values.size() / 2];
    const std::string marks = plot.has_bars ? scale.bar(median) : scale.dots(values);
    out.line(fmt::format("    {}{:9.{}f}  {}", pad(shorten(producer, 12), 12), median,
                         plot.has_bars ? 0 : 1, marks));
  }
}

}  // namespace

std::vector<Plot> plots_of(const Run& run) {
  std::vector<Plot> plots;
  for (const action::Plot* asked : actions_in<action::Plot>(run.script.lines)) {
    plots.push_back(plot_of(*asked, run.verdict));
  }
  return plots;
}

void print_plots(const Run& run, ReportWriter& out) {
  for (const Plot& plot : plots_of(run)) print_plot(plot, out);
}

}  // namespace minikafka
