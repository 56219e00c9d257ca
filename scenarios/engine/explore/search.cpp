#include "scenarios/engine/explore/search.h"

#include <future>
#include <mutex>

#include "common/base/result.h"
#include "scenarios/engine/explore/shrink.h"

namespace minikafka::searching {
namespace {

struct TrialOutcome {
  Coverage coverage;
  std::optional<Finding> finding;
  bool cut_short = false;
};

const Workload& workload_of(const Search& search, std::int64_t run) {
  return search.workloads[run % search.workloads.size()];
}

TrialOutcome run_trial(const Search& search, std::int64_t run) {
  Random random(Random(Random(search.seed).next() + run).next());
  // The first runs have few faults, so that a claim that breaks easily breaks simply.
  const std::size_t most_faults = std::min<std::int64_t>(2 + run / 25, 10);
  const std::size_t faults = 1 + most_faults / 4 + random.below(most_faults - most_faults / 4);
  Trial trial(workload_of(search, run), random.below(1'000'000));
  Schedule(trial, workload_of(search, run), random).play(search.faults, faults);
  trial.conclude();
  trial.demand_progress();
  return {trial.coverage(), trial.finding(), trial.cut_short()};
}

// Otherwise settings such as max.message.bytes=1 would be reported as a bug.
void check_without_faults(const Workload& workload) {
  Trial trial(workload, 1);
  for (const std::string& line : workload.setup) trial.play(line);
  trial.demand_progress();
  if (!trial.finding() || trial.finding()->breach.name != "progress") return;
  throw InputError("with these settings, " + workload.name +
                   " is stuck even without faults: " + trial.finding()->breach.what);
}

// Hands out the runs, and takes their outcomes in order.
class Foreman {
 public:
  Foreman(const Search& search, std::function<void(std::int64_t)> on_progress)
      : search_(search), on_progress_(std::move(on_progress)), end_(search.runs) {}

  void work() {
    std::unique_lock lock(mutex_);
    while (next_ < end_) {
      const std::int64_t run = next_++;
      lock.unlock();
      TrialOutcome outcome = run_trial(search_, run);
      lock.lock();
      if (outcome.finding && outcome.finding->known.empty()) end_ = std::min(end_, run + 1);
      early_.emplace(run, std::move(outcome));
      while (result_.runs < end_ && early_.contains(result_.runs)) {
        take(early_.extract(result_.runs).mapped());
      }
    }
  }

  SearchResult shrunk_result() {
    if (result_.finding) {
      result_.finding = shrink(*result_.finding, workload_of(search_, result_.runs - 1));
      return result_;
    }
    for (auto& [name, known] : result_.known) {
      known.first = shrink(known.first, workload_of(search_, first_runs_.at(name)));
    }
    return result_;
  }

 private:
  void take(const TrialOutcome& outcome) {
    if (outcome.cut_short) {
      ++result_.cut_short;
    } else if (!outcome.finding) {
      result_.survived.add(outcome.coverage);
    } else if (const std::string& name = outcome.finding->known; name.empty()) {
      result_.finding = outcome.finding;
    } else if (result_.known[name].runs++ == 0) {
      result_.known[name].first = *outcome.finding;
      first_runs_[name] = result_.runs;
    }
    ++result_.runs;
    if (on_progress_) on_progress_(result_.runs);
  }

  const Search& search_;
  std::function<void(std::int64_t)> on_progress_;
  std::mutex mutex_;
  std::int64_t next_ = 0;
  std::int64_t end_;
  std::map<std::int64_t, TrialOutcome> early_;  // Finished before some earlier run.
  std::map<std::string, std::int64_t> first_runs_;
  SearchResult result_;
};

}  // namespace

SearchResult explore(const Search& search, const std::function<void(std::int64_t)>& on_progress) {
  for (const Workload& workload : search.workloads) check_without_faults(workload);
  Foreman foreman(search, on_progress);
  std::vector<std::future<void>> workers;
  while (workers.size() < search.threads) {
    workers.push_back(std::async(std::launch::async, &Foreman::work, &foreman));
  }
  for (std::future<void>& worker : workers) worker.get();
  return foreman.shrunk_result();
}

}  // namespace minikafka::searching
