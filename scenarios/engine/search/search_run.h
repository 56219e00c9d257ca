// search_run.h: one run of a search, played a line at a time in the simulator.
//
// Whatever is searched, shrunk, written and replayed is text in the scenario language. A run keeps
// the lines as they turned out: a `wait until` that gave up becomes a plain `wait` of that length.
//
// Invariant: its script, run from a file, does exactly what it did.
#pragma once

#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/search/invariants.h"
#include "scenarios/engine/search/known_faults.h"
#include "scenarios/engine/search/workload.h"
#include "scenarios/engine/words/script_reader.h"

namespace minikafka::searching {

struct Draft {
  std::uint64_t seed = 1;
  Texts lines;
};

struct Finding {
  Violation violation;
  bool is_bug = false;  // It breaks an invariant, and not a claim.
  std::string known;    // The name of the fault, if it is a known one.
  Draft draft;
  Texts recovery;  // The lines after the draft that failed to bring progress.

  // A scenario file whose expectations state the violation.
  [[nodiscard]] std::string script() const;
};

// How much a search has tried.
struct Coverage {
  std::int64_t runs = 0;
  std::int64_t faults = 0;
  std::int64_t acked_records = 0;
  Duration cluster_time{};
  // These count the runs that had at least one.
  std::int64_t elections = 0;
  std::int64_t truncations = 0;
  std::int64_t skipped_duplicates = 0;
  std::int64_t aborts = 0;

  void add(const Coverage& more);
};

class SearchRun final : EventSink {
 public:
  SearchRun(const Workload& workload, std::uint64_t seed)
      : workload_(workload), draft_{seed}, stage_(make_simulated_stage(seed, this)) {}

  // Runs a line and checks the invariants. Once the run is over, these do nothing. They throw
  // InputError for a line that a script could not have.
  void play(const std::string& text);
  // Plays a `wait`, which ends early at the first whole second after which `is_idle` is true.
  void wait(Duration limit, const std::function<bool()>& is_idle);
  // Starts whatever is down, and restarts a client that has given up.
  void restart_nodes();
  // Has each job commit what it has read. No job may be down.
  void finish_checkpoints();
  // Settles, and judges the claims.
  void conclude();
  // Demands that new records get all the way through.
  void demand_progress();

  [[nodiscard]] bool over() const { return cut_short() || (finding_ && finding_->known.empty()); }
  // A line such as `stop app` gave up while faults were in force, and a script would end there.
  [[nodiscard]] bool cut_short() const { return !why_cut_short_.empty(); }
  [[nodiscard]] const std::string& why_cut_short() const { return why_cut_short_; }
  [[nodiscard]] const std::optional<Finding>& finding() const { return finding_; }
  [[nodiscard]] const Coverage& coverage() const { return coverage_; }
  [[nodiscard]] const Draft& draft() const { return draft_; }

  [[nodiscard]] Verdict verdict() { return runner_.verdict(); }
  [[nodiscard]] const FaultHistory& history() const { return history_; }

  // For whoever chooses the next line.
  [[nodiscard]] Observer& observer() { return observer_; }
  [[nodiscard]] std::vector<NodeName> nodes() { return runner_.nodes(); }
  [[nodiscard]] NodeState state(const NodeName& node) { return runner_.state(node); }
  // Whether a client has unfinished work, or a coordinator may be about to time it out.
  [[nodiscard]] bool has_unsettled_client();
  [[nodiscard]] bool has_given_up(const NodeName& client) const {
    return given_up_.contains(client);
  }

 private:
  void record(Event event) override;
  [[nodiscard]] bool wants_routine() const override { return true; }

  void note_time(Duration taken);
  void report(Violation violation, bool is_bug, std::string known = "");
  [[nodiscard]] bool holds(const std::string& condition);
  [[nodiscard]] std::string who_writes_no_more();
  [[nodiscard]] std::optional<Violation> missing_progress(const Labels& probes);

  const Workload& workload_;
  Draft draft_;
  std::optional<Finding> finding_;
  Coverage coverage_{.runs = 1};
  Invariants invariants_;
  FaultHistory history_;
  std::set<NodeName> given_up_;
  std::string why_cut_short_;

  ScriptReader reader_;
  Story story_{Story::Detail::outcome};
  std::unique_ptr<Stage> stage_;
  Runner runner_{*stage_, story_};
  Observer& observer_ = runner_.observer;
};

}  // namespace minikafka::searching
