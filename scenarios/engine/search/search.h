// search.h: many runs with made-up faults, until one breaks a promise.
//
//   for run N:   Schedule makes up lines --> SearchRun plays them, and checks the invariants
//                --> the verdict is held against the claims --> new records must get through
//   at the first finding that is not a known fault: shrink it, and stop
//
// Invariant: run N depends on the seed and N alone, and outcomes are counted in that order. So the
//            result is the same however many runs are played at once.
#pragma once

#include "scenarios/engine/search/schedule.h"

namespace minikafka::searching {

struct Search {
  std::vector<Workload> workloads;  // They take turns.
  Texts faults = default_fault_kinds();
  std::int64_t runs = 0;
  std::uint64_t seed = 1;
  bool only_claims = false;
};

struct SearchResult {
  struct Known {
    std::int64_t runs = 0;
    Finding first;
    std::int64_t first_run = 0;
  };

  std::int64_t runs = 0;
  std::int64_t cut_short = 0;
  std::map<std::string, std::int64_t> reasons;  // Why those have no verdict, and how many.
  Coverage survived;                            // Of the runs that broke nothing.
  std::map<std::string, Known> known;
  std::optional<Finding> finding;  // The search stops at the first that is not a known one.
};

// Hands out the runs of a search, and counts their outcomes in order.
class Searcher {
 public:
  struct Outcome {
    Coverage coverage;
    std::optional<Finding> finding;
    std::string why_cut_short;      // Empty if the run has a verdict.
    std::size_t lines_changed = 0;  // So that they would finish.
  };

  // Throws InputError if the settings stop a workload even without faults.
  explicit Searcher(Search search);

  // Nothing once all runs are handed out, or an earlier one has ended the search.
  [[nodiscard]] std::optional<std::int64_t> next_run() {
    return next_ < end_ ? std::optional(next_++) : std::nullopt;
  }
  // The one member that several threads may call at once.
  [[nodiscard]] Outcome play(std::int64_t number) const;
  void report(std::int64_t number, Outcome outcome);

  [[nodiscard]] std::int64_t runs_counted() const { return result_.runs; }
  // The finding comes shrunk; or, if there is none, the known ones do.
  [[nodiscard]] SearchResult shrunk_result();

 private:
  Search search_;
  std::int64_t next_ = 0;
  std::int64_t end_ = search_.runs;
  std::map<std::int64_t, Outcome> early_;  // Finished before some earlier run.
  SearchResult result_;
};

// The simplest script that it can find with the same violation. See shrink.cpp.
[[nodiscard]] Finding shrink(Finding finding, const Workload& workload);

}  // namespace minikafka::searching
