// search.h: many trials, on all cores.
//
// Run N depends on the seed and N alone, and results are taken in that order. So the outcome is the
// same with any number of threads.
#pragma once

#include "scenarios/engine/explore/schedule.h"

namespace minikafka::searching {

struct Search {
  std::vector<Workload> workloads;  // They take turns.
  std::vector<std::string> faults = default_fault_kinds();
  std::int64_t runs = 0;
  std::uint64_t seed = 1;
  unsigned threads = 1;
};

struct SearchResult {
  struct Known {
    std::int64_t runs = 0;
    Finding first;
  };

  std::int64_t runs = 0;
  std::int64_t cut_short = 0;
  Coverage survived;  // Of the runs that broke nothing.
  std::map<std::string, Known> known;
  std::optional<Finding> finding;  // The search stops at the first that is not a known one.
};

// The finding comes shrunk; or, if there is none, the known ones do.
// `on_progress` is told the number of runs done, by one thread at a time.
// Throws InputError if the settings stop a workload even without faults.
[[nodiscard]] SearchResult explore(const Search& search,
                                   const std::function<void(std::int64_t)>& on_progress = nullptr);

}  // namespace minikafka::searching
