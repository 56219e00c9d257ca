// `minikafka explore`: plays a search on all cores, and says what it found.
#include <future>
#include <mutex>
#include <thread>

#include "scenarios/commands/cli/commands.h"
#include "scenarios/views/reports/report.h"

namespace minikafka::searching {
namespace {

void draw_progress(std::int64_t done, std::int64_t runs) {
  constexpr std::int64_t width = 40;
  const std::string bar(done * width / runs, '#');
  show_progress(fmt::format("[{:<{}}] {} of {} runs", bar, width, done, runs));
}

// Before the search, which may be long.
void require_destination(const std::filesystem::path& path, const Arguments& arguments) {
  const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
  refuse_if(!path.has_filename() || std::filesystem::is_directory(path),
            "--out needs the name of a file, not " + in_quotes(path.string()));
  refuse_if(!std::filesystem::is_directory(folder), "--out: there is no folder " + folder.string());
  std::error_code missing;
  refuse_if(!arguments.words().empty() && equivalent(path, arguments.words()[0], missing),
            "--out would replace the script that is searched; name another file");
}

int run_search(const Arguments& arguments) {
  const Overrides settings = chosen_overrides(arguments);
  Texts claims = split(join(arguments.all("claim"), ","), ',');
  refuse_if(claims.empty() && arguments.has("claim"), "--claim names no claim");
  Search search;
  if (const auto kinds = arguments.text("faults")) search.faults = fault_kinds_in(*kinds);
  if (arguments.words().empty()) {
    search.workloads = workloads_for(claims, settings);
  } else {
    const Script script = configure(load_script(script_name(arguments)), "", settings);
    search.workloads = {workload_of_script(script, claims, search.faults)};
  }
  search.runs = arguments.integer("runs", 1, INT32_MAX).value_or(default_runs);
  search.seed = arguments.integer("seed", 0, INT64_MAX).value_or(1);
  search.only_claims = arguments.has("only-claims");
  const std::optional<std::string> out = arguments.text("out");
  if (out) require_destination(*out, arguments);

  TextPage page = standard_output_page();
  const SearchResult result = search_on_all_cores(search, page);
  if (out && (result.finding || !result.known.empty())) {
    const auto commonest = std::ranges::max_element(
        result.known, {}, [](const auto& entry) { return entry.second.runs; });
    write_file(*out, (result.finding ? *result.finding : commonest->second.first).script());
    page.gap();
    page.line("To replay it: minikafka run " + *out);
  }
  return result.finding ? 1 : 0;
}

}  // namespace

// One thread for each core plays runs. Only the playing happens outside the lock.
SearchResult search_on_all_cores(const Search& search, TextPage& page) {
  print_plan(search, page);
  Searcher searcher(search);
  std::mutex mutex;
  const auto work = [&] {
    std::unique_lock lock(mutex);
    while (const std::optional<std::int64_t> number = searcher.next_run()) {
      lock.unlock();
      Searcher::Outcome outcome = searcher.play(*number);
      lock.lock();
      searcher.report(*number, std::move(outcome));
      draw_progress(searcher.runs_counted(), search.runs);
    }
  };
  std::vector<std::future<void>> workers(std::max(std::thread::hardware_concurrency(), 1U));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
  show_progress("Shrinking what was found");
  SearchResult result = searcher.shrunk_result();
  show_progress("");
  print_result(result, page);
  return result;
}

}  // namespace minikafka::searching

namespace minikafka {

Command explore_command() {
  return {
      .name = "explore",
      .words = "[LESSON|FILE]",
      .summary = "Search faults for a counterexample to a claim, and shrink it to a scenario.",
      .flags =
          {{"set", "[WHO:]KEY=VALUE",
            "Change a setting of the script. With no script, topics have three replicas.", true},
           {"claim", "CLAIM",
            "no-loss, no-duplicates, in-order, atomic, exactly-once or effects-once; by "
            "default, all of these that the settings apply to. Or at-least-once or "
            "at-most-once, as for `check`.",
            true},
           {"only-claims", "",
            "Leave out the invariants, so that a bug shows the harm that it does."},
           {"faults", "KIND,...",
            "Of crash, stop, pause, cut, delay, drop, hold, reject and power-off. By default, all "
            "but power-off."},
           {"runs", "N",
            fmt::format("Give up after this many. By default, {}.", searching::default_runs)},
           {"seed", "N", "The same seed gives the same search, on any machine."},
           {"out", "FILE", "Write the counterexample to this file, for `minikafka run`."}},
      .run = searching::run_search};
}

}  // namespace minikafka
