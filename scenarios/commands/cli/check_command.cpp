// check_command.cpp: `minikafka check` puts the user's own program on trial.
//
//   1. The trial without a fault runs alone. If the program does no work there, that is the end.
//   2. What the wire has shown of it rules out some trials.
//   3. The others run side by side. Each has a process of its own, with a whole cluster in it.
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "broker/base/topic_name.h"
#include "common/native/serving.h"
#include "scenarios/commands/cli/commands.h"
#include "scenarios/commands/stages/real_stages.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/views/pages/pages.h"
#include "scenarios/views/reports/check_report.h"

namespace minikafka {
namespace {

volatile std::sig_atomic_t told_to_stop = 0;

void throw_if_told_to_stop() {
  if (told_to_stop != 0) throw std::runtime_error("interrupted");
}

TrialResult run_trial(const ProgramTrial& trial, const Arguments& arguments,
                      const std::string& folder) {
  Program program = chosen_program(arguments, folder + "/program");
  // No fault can excuse a long wait.
  if (trial.name == "no-fault" && !arguments.has("timeout")) program.timeout = 30s;
  EventLoop loop;
  loop.on_stop_signal([] { throw std::runtime_error("interrupted"); });
  Recorder recorder(trial.script);
  const bool draws = arguments.has("html");
  Story story(draws ? Story::Detail::everything : Story::Detail::decisions,
              draws ? &recorder : nullptr);
  const std::unique_ptr<Stage> stage =
      make_in_process_stage({loop, folder, &story, first_broker_address(arguments), 20ms});
  const Run run = run_script(trial.script, *stage, story, &program);
  TrialResult result = judge_trial(run, program);
  for (Breach& breach : result.breaches) breach.story = story_of(run, breach);
  if (draws) result.page = page::recording_page(recorder.finish(run));
  return result;
}

// One trial in a process of its own, which leaves its result in a file.
class TrialProcess {
 public:
  TrialProcess(const ProgramTrial& trial, const Arguments& arguments)
      : child_({.function = [&] { write_result(trial, arguments); }}) {}

  // Nothing while it runs.
  std::optional<TrialResult> result() {
    if (!child_.exit_status()) return std::nullopt;
    const Bytes bytes = read_file(RealDisk(folder_.path()), "result").value_or("");
    Reader reader(bytes);
    TrialResult result;
    MemberCodec(reader).transfer(result);
    throw_if_told_to_stop();
    if (!reader.ok()) throw std::runtime_error("a trial's process ended without a result");
    if (!result.error.empty()) throw InputError(result.error);
    return result;
  }

 private:
  // No exception may leave it, or the child would go on with its parent's work.
  void write_result(const ProgramTrial& trial, const Arguments& arguments) const {
    TrialResult result;
    try {
      result = run_trial(trial, arguments, folder_.path());
    } catch (const std::exception& failure) {
      result.error = failure.what();
    }
    Bytes bytes;
    Writer writer(bytes);
    MemberCodec(writer).transfer(result);
    std::ofstream(folder_.path() + "/result", std::ios::binary) << bytes;
  }

  TemporaryFolder folder_;
  ChildProcess child_;
};

// (3) Progress goes to standard error.
void run_trials(std::vector<CheckReport::Row*> waiting, const Arguments& arguments) {
  const std::size_t most = first_broker_address(arguments).port != 0
                               ? 1
                               : arguments.integer("jobs", 1, 100).value_or(100);
  const std::size_t total = waiting.size();
  std::map<CheckReport::Row*, TrialProcess> running;
  while (!waiting.empty() || !running.empty()) {
    for (; !waiting.empty() && running.size() < most; waiting.erase(waiting.begin())) {
      running.try_emplace(waiting.front(), waiting.front()->trial, arguments);
    }
    ::usleep(20'000);
    throw_if_told_to_stop();
    for (auto each = running.begin(); each != running.end();) {
      CheckReport::Row& row = *each->first;
      std::optional<TrialResult> result = each->second.result();
      each = result ? running.erase(each) : std::next(each);
      if (!result) continue;
      row.result = std::move(*result);
      if (total == 1) continue;
      const std::size_t done = total - waiting.size() - running.size();
      fmt::print(stderr, "  {} of {}: {} {}\n", done, total, row.trial.name, row.result.outcome());
    }
  }
}

action::AddProgram role_and_topics(const Arguments& arguments) {
  const std::vector<std::string> roles{"producer", "consumer", "processor"};
  const std::string word = arguments.words().empty() ? "" : arguments.words()[0];
  if (arguments.words().size() != 1 || !contains(roles, word)) {
    throw InputError(
        "say producer, consumer or processor, and give the program's command after --");
  }
  const auto topic = [&](const char* flag) {
    std::string name = arguments.required(flag);
    if (!topic_name_problem(name).empty()) throw InputError(topic_name_problem(name));
    if (name.starts_with("__")) throw InputError("names that start with __ are Kafka's own");
    return name;
  };
  if (word != "processor" && arguments.has("to")) throw InputError("--to is for a processor");
  if (word != "consumer" && arguments.has("effects")) {
    throw InputError("--effects is for a consumer");
  }
  if (word == "producer") return {Role::producer, "", topic("topic")};
  if (word == "consumer") return {Role::consumer, topic("topic"), ""};
  if (topic("topic") == topic("to")) throw InputError("--topic and --to must be two topics");
  return {Role::processor, topic("topic"), topic("to")};
}

// (1)
void require_work(const TrialResult& result, const action::AddProgram& program) {
  if (result.did_work && result.stalled.empty()) return;
  std::string why = result.stalled;
  if (why.empty()) {
    why = result.seen.connects ? "the program did no work" : "the program never connected";
  }
  why = "even without a fault, the check cannot go on: " + why;
  if (!result.seen.connects) {
    why +=
        "\nIt finds the cluster through {bootstrap} in its arguments, or KAFKA_BOOTSTRAP_SERVERS.";
  } else if (!result.did_work) {
    why += "\nEach input is a label, or what --record makes of it. The label is looked for in " +
           (program.output.empty() ? "what it prints, or what --effects prints."
                                   : "the committed values of " + program.output + ".");
  }
  if (!result.last_output.empty()) {
    why += "\nThe end of its output:\n" + join(result.last_output, "\n");
  }
  throw InputError(why);
}

// Of the trials that have run, the first that went wrong, or else the last.
void write_trial_page(const CheckReport& report, const std::string& path) {
  const CheckReport::Row* shown = nullptr;
  for (const CheckReport::Row& row : report.rows) {
    if (row.result.page.empty()) continue;
    shown = &row;
    if (!row.result.breaches.empty() || !row.result.stalled.empty()) break;
  }
  if (shown == nullptr) {
    throw InputError("--html has nothing to show: that trial is not applicable");
  }
  write_file(path, shown->result.page);
  fmt::print(stderr, "Wrote the trial {} to {}\n", shown->trial.name, printable(path));
}

int run_check(const Arguments& arguments) {
  const action::AddProgram program = role_and_topics(arguments);
  (void)chosen_program(arguments, "");
  CheckReport report{program.role};
  if (const auto claim = arguments.text("claim")) report.claim = guarantee_named(*claim);
  const std::optional<std::string> page = page_path(arguments);
  const std::optional<std::string> only = arguments.text("only");
  std::vector<std::string> names;
  for (ProgramTrial& trial : trials_for(program, seed_from_system())) {
    names.push_back(trial.name);
    if (names.size() == 1 || !only || trial.name == only) report.rows.push_back({std::move(trial)});
  }
  if (only) require_name(names, *only, "trial");

  ignore_write_signals();
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (number != SIGHUP || !ignores_hangup()) std::signal(number, [](int) { told_to_stop = 1; });
  }
  fmt::print(stderr, "Trying the program without a fault\n");
  run_trials({&report.rows.front()}, arguments);
  require_work(report.rows.front().result, program);
  report.seen = report.rows.front().result.seen;

  std::vector<CheckReport::Row*> applicable;
  for (CheckReport::Row& row : std::span(report.rows).subspan(1)) {  // (2)
    row.result.not_applicable = why_not_applicable(row.trial.script, report.seen);
    if (row.result.not_applicable.empty()) applicable.push_back(&row);
  }
  if (!applicable.empty()) {
    fmt::print(stderr, "Running {} with faults\n", count_of(std::ssize(applicable), "trial"));
  }
  run_trials(applicable, arguments);
  if (only && report.rows.size() > 1) report.rows.erase(report.rows.begin());

  if (arguments.has("json")) {
    print_json(report.json());
  } else {
    fmt::print(stderr, "\n");
    TextPage text = standard_output_page();
    report.print(text);
  }
  if (page) write_trial_page(report, *page);
  return report.objection().empty() ? 0 : 1;
}

}  // namespace

Command check_command() {
  const std::vector<Flag> own{
      {"topic", "TOPIC", "The topic that a producer writes, or that the others read."},
      {"to", "TOPIC", "The topic that a processor writes."},
      {"claim", "GUARANTEE",
       "Exit with 1 unless this holds: exactly-once, at-least-once or at-most-once. The names "
       "effects-once, no-loss and no-duplicates mean the same."},
      {"only", "TRIAL", "Run and report one trial."},
      {"jobs", "N", "How many trials run at once. All by default, and one with --port."},
      {"html", "FILE", "Also write a page that steps through the first trial that went wrong."},
      {"json", "", "Print the report as one JSON object."}};
  return {.name = "check",
          .words = "producer|consumer|processor -- COMMAND...",
          .summary = "Run your own program through faults, and see which guarantee it keeps.",
          .flags = flags_of({own, program_flags()}),
          .run = run_check,
          .takes_program = true};
}

}  // namespace minikafka
