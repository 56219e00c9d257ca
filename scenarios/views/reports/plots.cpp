// What each producer of a topic has paid for its guarantee, in time.
#include "common/base/plot.h"
#include "scenarios/views/reports/report.h"

namespace minikafka {
namespace {

// Of the records of one producer that became safe.
struct Timings {
  std::string producer;
  std::vector<double> values;  // What is plotted.
  Time first_sent = Time::max();
  Time last_safe;
};

double in_millis(Duration time) { return std::max(static_cast<double>(time.count()) / 1000, 0.1); }

// The values are each record's wait, in ms. In a transaction, that lasts until the commit.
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

void print_plot(const action::Plot& plot, const Verdict& verdict, ReportWriter& out) {
  const bool of_latency = plot.of == action::Plot::Of::latency;
  std::vector<Timings> rows = timings_in(verdict, plot.topic);
  std::vector<double> all;
  for (Timings& row : rows) {
    const double seconds = in_millis(row.last_safe - row.first_sent) / 1000;
    if (!of_latency) row.values = {static_cast<double>(row.values.size()) / seconds};
    std::ranges::sort(row.values);
    add_all(all, row.values);
  }
  const LogScale scale(all, 48);
  out.gap();
  out.paragraph("",
                of_latency
                    ? "Latency: each record's wait until its producer knows the outcome, in ms"
                    : "Throughput, in records a second",
                Style::strong);
  if (rows.empty())
    return out.paragraph("    ", "No record in " + plot.topic + " was acknowledged.");
  out.line(fmt::format("{:16}{:>9}  {}", "", of_latency ? "median" : "", scale.axis()),
           Style::faint);
  for (const auto& [producer, values, first, last] : rows) {
    const double median = values[values.size() / 2];
    out.line(fmt::format("    {}{:9.{}f}  {}", pad(shorten(producer, 12), 12), median,
                         of_latency ? 1 : 0, of_latency ? scale.dots(values) : scale.bar(median)));
  }
}

}  // namespace

void print_plots(const Run& run, ReportWriter& out) {
  for (const action::Plot* plot : actions_in<action::Plot>(run.script.lines)) {
    print_plot(*plot, run.verdict, out);
  }
}

}  // namespace minikafka
