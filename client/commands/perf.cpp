// `minikafka perf`: what each guarantee costs in throughput and in latency.
#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <csignal>

#include "client/commands/client_commands.h"
#include "client/commands/perf_run.h"
#include "client/producer/producer_config.h"
#include "common/base/lists.h"
#include "common/base/plot.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "common/native/child_process.h"
#include "common/native/event_loop.h"
#include "minikafka/admin.h"

namespace minikafka {
namespace {

// What it prints.
struct PerfReport {
  struct Row {
    std::string guarantee;
    PerfResult result;
  };

  PerfLoad workload;
  std::int32_t partitions = 0;
  std::int16_t replicas = 0;
  std::int16_t min_insync_replicas = 0;
  std::int64_t rtt_ms = 0;
  std::vector<Row> rows;

  void print_text() const;
  void print_json() const;
};

// On standard error, and only if that is a terminal. It erases itself when it is destroyed.
class ProgressBar {
 public:
  ~ProgressBar();
  void show(std::string_view label, double share);

 private:
  std::string shown_;
  int percent_ = -1;
};

double millis(Duration duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

std::string bar(double share, std::size_t width) {
  const auto length = static_cast<std::size_t>(std::lround(share * static_cast<double>(width)));
  return pad(std::string(length, '#'), width);
}

std::string read_back_text(const PerfResult& result) {
  std::vector<std::string> faults;
  if (result.failed > 0) faults.push_back(fmt::format("{} failed", result.failed));
  if (result.missing > 0) faults.push_back(fmt::format("{} missing", result.missing));
  if (result.duplicates > 0) faults.push_back(count_of(result.duplicates, "duplicate"));
  return fmt::format("{} sent, {}", result.sent,
                     faults.empty() ? "each found once" : join(faults, ", "));
}

void PerfReport::print_text() const {
  const auto rate_of = [](const Row& row) { return std::max(row.result.records_per_second, 1.0); };
  const auto latency = [](const Row& row, double share) {
    return std::max(millis(row.result.percentile(share)), 0.001);
  };
  std::vector<double> ends;
  for (const Row& row : rows) ends.insert(ends.end(), {latency(row, 0.5), latency(row, 0.99)});
  const LogScale rates(transformed(rows, rate_of), 36);
  const LogScale latencies(ends, 28);
  fmt::print("{}, {} each, min.insync.replicas={}, records of {} bytes\n",
             count_of(partitions, "partition"), count_of(replicas, "replica"), min_insync_replicas,
             workload.record_size);
  if (rtt_ms > 0) fmt::print("A round trip between two brokers takes {} ms more.\n", rtt_ms);

  fmt::print("\nThroughput of {}\n{:15}{:>10}{:>9}  {}\n", count_of(workload.records, "record"), "",
             "records/s", "MB/s", rates.axis());
  for (const Row& row : rows) {
    const double rate = row.result.records_per_second;
    fmt::print("  {:13}{:10.0f}{:9.1f}  {}\n", row.guarantee, rate,
               rate * static_cast<double>(workload.record_size) / 1e6, rates.bar(rate_of(row)));
  }

  fmt::print("\nLatency in ms at {} a second (# up to p50, and - up to p99)\n",
             count_of(workload.rate, "record"));
  fmt::print("{:15}{:>10}{:>9}{:>9}  {}\n", "", "p50", "p99", "p99.9", latencies.axis());
  for (const Row& row : rows) {
    fmt::print("  {:13}{:10.2f}{:9.2f}{:9.2f}  {}\n", row.guarantee, latency(row, 0.5),
               latency(row, 0.99), latency(row, 0.999),
               latencies.bar(latency(row, 0.5), latency(row, 0.99)));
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
  fmt::print(
      R"({{"format": 1, "partitions": {}, "replicas": {}, "min_insync_replicas": {}, )"
      R"("record_size": {}, "records": {}, "rate": {}, "seconds": {}, "rtt_ms": {}, "rows": [)"
      "\n{}\n]}}\n",
      partitions, replicas, min_insync_replicas, workload.record_size, workload.records,
      workload.rate, workload.seconds, rtt_ms, join(objects, ",\n"));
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

struct Guarantee {
  std::string name;
  Properties settings;
};

std::vector<Guarantee> all_guarantees() {
  return {{"acks=0", {{"acks", "0"}}},
          {"acks=1", {{"acks", "1"}}},
          {"acks=all", {{"acks", "all"}, {"enable.idempotence", "false"}}},
          {"idempotent", {{"enable.idempotence", "true"}}},
          {"transactional", {{"transactional.id", "minikafka-perf"}}}};
}

// Each comes with the user's settings added to its own.
std::vector<Guarantee> chosen_guarantees(const Arguments& arguments, const Properties& given) {
  for (const std::string name : {"acks", "enable.idempotence", "transactional.id"}) {
    if (given.contains(name)) {
      throw InputError("perf sets " + name + " itself; leave it out, and see --only");
    }
  }
  std::vector<std::string> names;
  std::vector<Guarantee> chosen;
  for (Guarantee& guarantee : all_guarantees()) {
    names.push_back(guarantee.name);
    if (arguments.has("only") && !contains(arguments.all("only"), guarantee.name)) continue;
    guarantee.settings.insert(given.begin(), given.end());
    (void)ProducerConfig(Settings(Scope::producer, guarantee.settings));
    chosen.push_back(guarantee);
  }
  for (const std::string& name : arguments.all("only")) {
    if (!contains(names, name)) {
      throw InputError("there is no row \"" + name + '"' + did_you_mean(name, names));
    }
  }
  return chosen;
}

PerfLoad workload_from(const Arguments& arguments) {
  constexpr std::int64_t most_bytes = 2'000'000'000;
  const std::int64_t size =
      arguments.integer("record-size", smallest_perf_record, 1'000'000).value_or(100);
  const PerfLoad workload{arguments.integer("num-records", 1, 100'000'000)
                              .value_or(std::min<std::int64_t>(500'000, 100'000'000 / size)),
                          static_cast<std::size_t>(size),
                          arguments.integer("rate", 1, 100'000).value_or(2000),
                          arguments.integer("seconds", 1, 60).value_or(2)};
  if ((workload.records + workload.rate * workload.seconds) * size <= most_bytes) return workload;
  throw InputError("a row may write at most 2 GB; lower --num-records, --rate or --record-size");
}

class TemporaryCluster {
 public:
  TemporaryCluster()
      : child_({.command = {own_executable(), "cluster", "--processes", "--port", "0",
                            "--control-port", "0"},
                .log_file = "/dev/null",
                .output = Pipe::Kind::from_child}) {}
  // After SIGTERM, unlike SIGKILL, it removes its folder.
  ~TemporaryCluster() {
    child_.signal(SIGTERM);
    while (child_.read_line()) continue;
    child_.wait();
  }

  // Returns its bootstrap servers.
  [[nodiscard]] std::string await_ready(std::int64_t rtt_ms) const {
    constexpr std::string_view control = "control: ";
    constexpr std::string_view ready = "ready: ";
    std::string port;
    while (const std::optional<std::string> line = child_.read_line()) {
      if (line->starts_with(control)) port = line->substr(line->rfind(':') + 1);
      if (!line->starts_with(ready)) continue;
      if (rtt_ms > 0) slow_down(port, rtt_ms);
      return line->substr(ready.size());
    }
    throw std::runtime_error(
        "the temporary cluster did not start; try `minikafka cluster --processes`");
  }

 private:
  // Each way takes half of the round trip. The clients stay near.
  static void slow_down(const std::string& control_port, std::int64_t rtt_ms) {
    for (const auto& [from, to] : {std::pair{1, 2}, {1, 3}, {2, 3}, {2, 1}, {3, 1}, {3, 2}}) {
      const std::int64_t half = (rtt_ms + (from < to ? 1 : 0)) / 2;
      ChildProcess ctl({.command = {own_executable(), "ctl", "--control-port", control_port,
                                    fmt::format("delay {} to {} {}ms", from, to, half)},
                        .log_file = "/dev/null"});
      if (ctl.wait() != 0) throw std::runtime_error("the temporary cluster refused a delay");
    }
  }

  ChildProcess child_;
};

PerfResult measure(Admin& admin, const Properties& producer, const PerfReport& report,
                   const std::function<void(double)>& on_progress) {
  const std::string topic = fmt::format("minikafka-perf-{:016x}", seed_from_system());
  admin.create_topic({topic,
                      report.partitions,
                      report.replicas,
                      {{"min.insync.replicas", std::to_string(report.min_insync_replicas)}}});
  PerfResult result;
  try {
    result = measure_guarantee(producer, topic, report.partitions, report.workload, on_progress);
  } catch (const std::exception&) {
    admin.delete_topic(topic);
    throw;
  }
  admin.delete_topic(topic);
  return result;
}

int run_perf(const Arguments& arguments) {
  const Properties given = given_properties(arguments, Scope::producer);
  std::vector<Guarantee> guarantees = chosen_guarantees(arguments, given);
  PerfReport report{
      workload_from(arguments),
      static_cast<std::int32_t>(arguments.integer("partitions", 1, 1000).value_or(3))};
  const auto replicas = arguments.integer("replication-factor", 1, INT16_MAX);
  report.rtt_ms = arguments.integer("rtt", 0, 1000).value_or(0);
  if (arguments.has("rtt") && given.contains("bootstrap.servers")) {
    throw InputError("--rtt slows only the temporary cluster; leave out --bootstrap-server");
  }

  (void)stop_requested();
  std::optional<TemporaryCluster> cluster;
  const std::string servers = given.contains("bootstrap.servers")
                                  ? given.at("bootstrap.servers")
                                  : cluster.emplace().await_ready(report.rtt_ms);
  const Properties where{{"bootstrap.servers", servers}};
  require_cluster(where);
  Admin admin(where);
  report.replicas = static_cast<std::int16_t>(
      replicas.value_or(std::min<std::int64_t>(3, std::ssize(admin.brokers()))));
  report.min_insync_replicas = std::min<std::int16_t>(2, report.replicas);
  {
    ProgressBar progress;
    for (Guarantee& guarantee : guarantees) {
      guarantee.settings.insert(*where.begin());
      const auto on_progress = [&](double share) {
        if (stop_requested()) throw std::runtime_error("stopped before the end");
        progress.show(guarantee.name, (static_cast<double>(report.rows.size()) + share) /
                                          static_cast<double>(guarantees.size()));
      };
      report.rows.push_back(
          {guarantee.name, measure(admin, guarantee.settings, report, on_progress)});
    }
  }
  arguments.has("json") ? report.print_json() : report.print_text();
  const bool clean = std::ranges::all_of(report.rows, [](const PerfReport::Row& row) {
    return row.result.failed + row.result.missing + row.result.duplicates == 0;
  });
  return clean ? 0 : 1;
}

}  // namespace

Command perf_command() {
  return {"perf",
          "",
          "Measure what each guarantee costs. Without --bootstrap-server, on a temporary cluster.",
          client_flags({
              {"only", "ROW", "acks=0, acks=1, acks=all, idempotent or transactional.", true},
              {"num-records", "N",
               "How many records measure throughput. By default 500,000, or 100 MB."},
              {"record-size", "BYTES", "100 by default."},
              {"rate", "N", "Records a second while latency is measured. 2,000 by default."},
              {"seconds", "N", "How long latency is measured. 2 by default."},
              {"partitions", "N", "3 by default."},
              {"replication-factor", "N", "3 by default, or as many as there are brokers."},
              {"rtt", "MS", "Add this much to a round trip between two brokers. 0 by default."},
              {"json", "", "Print JSON."},
          }),
          {Scope::producer},
          run_perf};
}

}  // namespace minikafka
