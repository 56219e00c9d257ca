// What a search is about to try, and what it found.
#include "scenarios/views/reports/report.h"

namespace minikafka {
namespace {

void print_coverage(const searching::Coverage& survived, ReportWriter& out) {
  if (survived.runs == 0) return;
  out.paragraph(
      "", fmt::format("{} broke nothing, with {} and {} in {}s of cluster time. Of those runs:",
                      count_of(survived.runs, "run"), count_of(survived.faults, "fault"),
                      count_of(survived.acked_records, "acknowledged record"),
                      survived.cluster_time / 1s));
  out.line(fmt::format("{:>9} had an election", survived.elections));
  out.line(fmt::format("{:>9} had a truncation", survived.truncations));
  out.line(fmt::format("{:>9} had a skipped duplicate", survived.skipped_duplicates));
  out.line(fmt::format("{:>9} had an aborted transaction", survived.aborts));
  out.gap();
}

void print_script(const searching::Finding& finding, ReportWriter& out) {
  out.gap();
  for (const std::string& line : split(finding.script(), '\n')) out.line("    " + line);
  out.gap();
}

}  // namespace

void print_plan(const searching::Search& search, ReportWriter& out) {
  out.paragraph("", fmt::format("Searching up to {} from seed {}.", count_of(search.runs, "run"),
                                search.seed));
  out.paragraph("  faults  ", join(search.faults, ", "));
  for (const auto& workload : search.workloads) {
    out.paragraph("  claims  ", join(workload.claims, ", ") + ", of " + workload.name);
    const auto others = transformed(workload.alternatives,
                                    [](auto& other) { return join(other.features, " with "); });
    if (!others.empty()) out.paragraph("          ", "in some runs: " + join(others, "; "));
  }
  out.gap();
}

void print_result(const searching::SearchResult& result, ReportWriter& out) {
  for (const auto& [name, known] : result.known) {
    out.paragraph(
        "", fmt::format("{} met {}, a known fault that Kafka has too: {}",
                        count_of(known.runs, "run"), name, searching::known_fault_summary(name)));
    if (!result.finding) print_script(known.first, out);
  }
  out.gap();
  if (!result.finding) {
    print_coverage(result.survived, out);
    for (const auto& [reason, runs] : result.reasons) {
      out.paragraph("", count_of(runs, "run") + " had no verdict. " + reason);
    }
    const std::string none = result.known.empty() ? "No" : "No other";
    return out.paragraph("", none + no_counterexample_in + count_of(result.runs, "run") +
                                 ". That is evidence about these faults, not proof.");
  }
  const std::string& name = result.finding->violation.name;
  const std::string bug = ". That is a bug in the broker or the client, whatever the settings";
  const std::string what = result.finding->is_bug ? "breaks the invariant " + name + bug
                                                  : "is a counterexample to " + name;
  out.paragraph("", fmt::format("Run {} {}. Shrunk, it is:", result.runs, what), Style::bad);
  print_script(*result.finding, out);
}

}  // namespace minikafka
