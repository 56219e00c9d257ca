#include "scenarios/engine/search/search.h"

namespace minikafka::searching {
namespace {

// One record of each kind. Returns how long they take to get all the way through.
Duration send_through(SearchRun& run, const Workload& workload, const std::string& stem) {
  const Duration before = run.coverage().cluster_time;
  int labels = 0;
  for (const Workload::Sender& sender : workload.senders) {
    if (sender.transactional) run.play("begin " + sender.producer);
    run.play(fmt::format("send {} {} {}{} {}", sender.producer, sender.topic, stem, ++labels,
                         sender.options));
    if (sender.transactional) run.play("commit " + sender.producer);
  }
  run.finish_checkpoints();
  run.play("settle");
  return run.coverage().cluster_time - before;
}

// Otherwise a script that does nothing would keep every claim. Empty if all has got through.
std::string what_goes_nowhere(SearchRun& run) {
  if (run.finding()) return "";  // The search will find it again, and shrink it.
  if (run.cut_short()) return "a transaction never ends";
  for (const RecordVerdict& record : run.verdict().records) {
    const std::string whose =
        "a record that " + record.sends[0].producer + " sends to " + record.topic;
    if (!record.promised()) return whose + " is not acknowledged";
    for (const Arrivals& output : record.outputs) {
      if (output.times == 0) return whose + " never reaches " + output.place;
    }
  }
  return "";
}

// Measures the workload's slowness. Settings such as max.message.bytes=1 are refused here, or they
// would be reported as a bug.
void play_without_faults(Workload& workload) {
  SearchRun run(workload, 1);
  for (const Line& line : workload.setup) run.play(line.text);
  send_through(run, workload, "first");  // These also wait for a group to form.
  workload.slowness = send_through(run, workload, "second") / 1s * 1s;

  // If a record of our own workload fails, that may be a bug, which the search is there to find.
  const bool may_be_bug = workload.built_in && workload.slowness < line_timeout;
  std::string trouble = may_be_bug ? "" : what_goes_nowhere(run);
  if (workload.built_in && trouble.empty()) run.demand_progress();
  const std::optional<Finding>& found = run.finding();
  if (found && found->violation.name == "progress") trouble = found->violation.what;
  refuse_if(!trouble.empty(), "with these settings, {} is stuck even without faults: {}",
            workload.name, trouble);
}

// The first runs are plain. After them, each alternative gets one turn in four.
const Workload& workload_of(const Search& search, std::int64_t number) {
  const Workload& workload = search.workloads[number % std::ssize(search.workloads)];
  const std::int64_t turn = number / std::ssize(search.workloads);
  if (number < 100 || turn % 4 >= std::ssize(workload.alternatives)) return workload;
  return workload.alternatives[turn % 4];
}

void count_outcome(const Searcher::Outcome& outcome, SearchResult& result) {
  if (!outcome.why_cut_short.empty()) {
    ++result.cut_short;
    ++result.reasons[outcome.why_cut_short];
  } else if (!outcome.finding) {
    result.survived.add(outcome.coverage);
  } else if (const std::string& name = outcome.finding->known; name.empty()) {
    result.finding = outcome.finding;
  } else if (result.known[name].runs++ == 0) {
    result.known[name] = {1, *outcome.finding, result.runs};
  }
  ++result.runs;
}

}  // namespace

Searcher::Searcher(Search search) : search_(std::move(search)) {
  for (Workload& workload : search_.workloads) {
    workload.only_claims = search_.only_claims;
    play_without_faults(workload);
    for (Workload& alternative : workload.alternatives) {
      alternative.only_claims = workload.only_claims;
      alternative.slowness = workload.slowness;
    }
  }
}

Searcher::Outcome Searcher::play(std::int64_t number) const {
  Random random(Random(Random(search_.seed).next() + number).next());
  // The first runs have few faults, so that a claim that breaks easily breaks simply.
  const std::size_t most_faults = std::min<std::int64_t>(2 + number / 25, 10);
  const std::size_t faults = 1 + most_faults / 4 + random.below(most_faults - most_faults / 4);
  const std::uint64_t seed = random.below(1'000'000);
  // A line that gives up would end a script. So the run starts again, and does not wait there.
  for (std::set<std::size_t> stuck;;) {
    SearchRun run(workload_of(search_, number), seed);
    Schedule(run, workload_of(search_, number), random, stuck).play(search_.faults, faults);
    if (run.cut_short() && stuck.insert(run.draft().lines.size()).second) continue;
    run.conclude();
    if (!search_.only_claims) run.demand_progress();
    return {run.coverage(), run.finding(), run.why_cut_short(), stuck.size()};
  }
}

// An earlier run that is still being played may find something too, and then that is the result.
void Searcher::report(std::int64_t number, Outcome outcome) {
  if (outcome.finding && outcome.finding->known.empty()) end_ = std::min(end_, number + 1);
  early_.emplace(number, std::move(outcome));
  while (result_.runs < end_ && early_.contains(result_.runs)) {
    count_outcome(early_.extract(result_.runs).mapped(), result_);
  }
}

SearchResult Searcher::shrunk_result() {
  if (result_.finding) {
    result_.finding = shrink(*result_.finding, workload_of(search_, result_.runs - 1));
    return result_;
  }
  for (auto& [name, known] : result_.known) {
    known.first = shrink(known.first, workload_of(search_, known.first_run));
  }
  return result_;
}

}  // namespace minikafka::searching
