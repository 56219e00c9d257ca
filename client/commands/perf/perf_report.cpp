#include "client/commands/perf/perf_report.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>

#include "common/base/text.h"

namespace minikafka {
namespace {

double millis(Duration duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

std::string bar(double share, std::size_t width) {
  const auto length = static_cast<std::size_t>(std::lround(share * static_cast<double>(width)));
  return pad(std::string(length, '#'), width);
}

std::string read_back_text(const TrialResult& result) {
  std::vector<std::string> faults;
  if (result.failed > 0) faults.push_back(fmt::format("{} failed", result.failed));
  if (result.missing > 0) faults.push_back(fmt::format("{} missing", result.missing));
  if (result.duplicates > 0) faults.push_back(count_of(result.duplicates, "duplicate"));
  return fmt::format("{} sent, {}", result.sent,
                     faults.empty() ? "each found once" : join(faults, ", "));
}

}  // namespace

void PerfReport::print_text() const {
  double fastest = 1;
  double slowest = 0.001;
  for (const Row& row : rows) {
    fastest = std::max(fastest, row.result.records_per_second);
    slowest = std::max(slowest, millis(row.result.percentile(0.5)));
  }
  fmt::print("{}, {} each, min.insync.replicas={}, records of {} bytes\n",
             count_of(partitions, "partition"), count_of(replicas, "replica"), min_insync_replicas,
             workload.record_size);

  fmt::print("\nThroughput of {}\n{:15}{:>10}{:>9}\n", count_of(workload.records, "record"), "",
             "records/s", "MB/s");
  for (const auto& [guarantee, result] : rows) {
    const double rate = result.records_per_second;
    fmt::print("  {:13}{:10.0f}{:9.1f}  {}\n", guarantee, rate,
               rate * static_cast<double>(workload.record_size) / 1e6,
               trim(bar(rate / fastest, 40)));
  }

  fmt::print("\nLatency in ms at {} a second\n{:15}{:>10}{:>9}{:>9}\n",
             count_of(workload.rate, "record"), "", "p50", "p99", "p99.9");
  for (const auto& [guarantee, result] : rows) {
    const double median = millis(result.percentile(0.5));
    fmt::print("  {:13}{:10.2f}{:9.2f}{:9.2f}  {}\n", guarantee, median,
               millis(result.percentile(0.99)), millis(result.percentile(0.999)),
               trim(bar(median / slowest, 31)));
  }

  fmt::print("\nRead back\n");
  for (const Row& row : rows) fmt::print("  {:15}{}\n", row.guarantee, read_back_text(row.result));
}

void PerfReport::print_json() const {
  std::vector<std::string> objects;
  for (const auto& [guarantee, result] : rows) {
    objects.push_back(fmt::format(
        R"(  {{"guarantee": "{}", "records_per_second": {:.0f}, "p50_ms": {}, "p99_ms": {}, )"
        R"("p999_ms": {}, "sent": {}, "failed": {}, "missing": {}, "duplicates": {}}})",
        guarantee, result.records_per_second, millis(result.percentile(0.5)),
        millis(result.percentile(0.99)), millis(result.percentile(0.999)), result.sent,
        result.failed, result.missing, result.duplicates));
  }
  fmt::print(R"({{"format": 1, "partitions": {}, "replicas": {}, "min_insync_replicas": {}, )"
             R"("record_size": {}, "records": {}, "rate": {}, "seconds": {}, "rows": [)"
             "\n{}\n]}}\n",
             partitions, replicas, min_insync_replicas, workload.record_size, workload.records,
             workload.rate, workload.seconds, join(objects, ",\n"));
}

ProgressBar::~ProgressBar() {
  if (!shown_.empty()) std::fprintf(stderr, "\r%*s\r", static_cast<int>(shown_.size()), "");
}

void ProgressBar::show(std::string_view label, double share) {
  const auto percent = static_cast<int>(share * 100);
  if (percent <= percent_) return;
  percent_ = percent;
  if (::isatty(STDERR_FILENO) == 0) return;
  shown_ = fmt::format("[{}] {:3}%  {:13}", bar(share, 40), percent, label);
  fmt::print(stderr, "\r{}", shown_);
}

}  // namespace minikafka
