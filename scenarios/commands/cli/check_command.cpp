// check_command.cpp: `minikafka check` puts the user's own program on trial.
//
//   1. The trial without a fault runs alone. If the program does no work there, that is the end.
//   2. What the wire has shown of it rules out some trials.
//   3. The others run side by side. Each has a process of its own, with a whole cluster in it.
#include <unistd.h>

#include <csignal>
#include <list>

#include "common/native/serving.h"
#include "scenarios/commands/cli/program_process.h"
#include "scenarios/views/reports/check_report.h"

namespace minikafka {
namespace {

volatile std::sig_atomic_t told_to_stop = 0;

void throw_if_told_to_stop() {
  if (told_to_stop != 0) throw std::runtime_error("interrupted");
}

// One run of one trial.
struct Job {
  CheckReport::Row* row = nullptr;
  ProgramTrial trial;
  std::uint64_t seed = 0;
};

std::string command_that_repeats(const Job& job, const Arguments& arguments) {
  Texts words{"minikafka",    "check",  arguments.words()[0],    "--only",
              job.trial.name, "--seed", std::to_string(job.seed)};
  for (const Flag& flag :
       flags_of({{{"topic"}, {"to"}, {"partitions"}, {"claim"}}, program_flags()})) {
    for (const std::string& value : arguments.all(flag.name)) {
      words.push_back("--" + flag.name + "=" + value);
    }
  }
  if (arguments.has("no-keys")) words.emplace_back("--no-keys");
  words.emplace_back("--");
  add_all(words, arguments.program());
  return shell_line(words) + "\n";
}

// For --keep: the program has its folder there, beside the script and each instance's output.
Program program_to_keep(const Job& job, const Arguments& arguments) {
  const std::string name =
      job.trial.name + (arguments.has("repeat") ? fmt::format("-{}", job.seed) : "");
  const std::string kept = std::filesystem::absolute(arguments.required("keep")) / name;
  std::filesystem::create_directories(kept);
  write_file(kept + "/trial.scenario", job.trial.text);
  write_file(kept + "/command.sh", command_that_repeats(job, arguments));
  Program program = chosen_program(arguments, kept + "/folder");
  program.keep_output = [kept](int instance, const std::string& line) {
    std::ofstream(fmt::format("{}/instance-{}.log", kept, instance), std::ios::app) << line << '\n';
  };
  return program;
}

TrialResult run_trial(const Job& job, const Arguments& arguments, const std::string& folder) {
  const ProgramTrial& trial = job.trial;
  Program program = arguments.has("keep") ? program_to_keep(job, arguments)
                                          : chosen_program(arguments, folder + "/program");
  // No fault can excuse a long wait.
  if (trial.tests("nothing") && !arguments.has("timeout")) program.timeout = 30s;
  EventLoop loop;
  loop.on_stop_signal([] { throw std::runtime_error("interrupted"); });
  const ProgramPorts ports(loop, program);
  Recorder recorder(trial.script);
  const bool draws = arguments.has("html");
  Story story(draws ? Story::Detail::everything : Story::Detail::decisions,
              draws ? &recorder : nullptr);
  const std::unique_ptr<Stage> stage =
      make_in_process_stage({loop, folder, &story, first_broker_address(arguments), 20ms});
  const Run run = run_script(trial.script, *stage, story, &program);
  TrialResult result = judge_trial(trial, run, program);
  for (Breach& breach : result.breaches) breach.story = story_of(run, breach);
  if (draws) result.page = page::recording_page(recorder.finish(run));
  return result;
}

// One trial in a process of its own, which leaves its result in a file.
class TrialProcess {
 public:
  TrialProcess(Job own, const Arguments& arguments)
      : job(std::move(own)), child_({.function = [&] { write_result(arguments); }}) {}

  // Nothing while it runs.
  std::optional<TrialResult> result() {
    if (!child_.exit_status()) return std::nullopt;
    const auto result = decode_members<TrialResult>(read_file(RealDisk(folder_.path()), "result"));
    throw_if_told_to_stop();
    if (!result) throw std::runtime_error("a trial's process ended without a result");
    refuse_if(!result->error.empty(), result->error);
    return result;
  }

  const Job job;

 private:
  // No exception may leave it, or the child would go on with its parent's work.
  void write_result(const Arguments& arguments) const {
    TrialResult result;
    try {
      result = run_trial(job, arguments, folder_.path());
    } catch (const std::exception& failure) {
      result.error = failure.what();
    }
    std::ofstream(folder_.path() + "/result", std::ios::binary) << encode_members(result);
  }

  TemporaryFolder folder_;
  ChildProcess child_;
};

// (3) Progress goes to standard error.
void run_trials(const std::vector<Job>& jobs, const Arguments& arguments) {
  const bool has_fixed_port = first_broker_address(arguments).port != 0 ||
                              (arguments.has("feed") && !has_placeholder(arguments, "{port}"));
  const std::size_t most = has_fixed_port ? 1 : arguments.integer("jobs", 1, 100).value_or(20);
  std::list<TrialProcess> running;
  for (std::size_t started = 0, done = 0; done < jobs.size();) {
    while (started < jobs.size() && running.size() < most) {
      running.emplace_back(jobs[started++], arguments);
    }
    ::usleep(20'000);
    throw_if_told_to_stop();
    running.remove_if([&](TrialProcess& process) {
      const std::optional<TrialResult> result = process.result();
      if (!result) return false;
      fmt::print(stderr, "  {} of {}: {} {}\n", ++done, jobs.size(), process.job.trial.name,
                 result->outcome());
      process.job.row->add(process.job.trial, *result);
      return true;
    });
  }
}

action::AddProgram role_and_topics(const Arguments& arguments) {
  const Texts roles{"producer", "consumer", "processor"};
  const std::string word = arguments.words().empty() ? "" : arguments.words()[0];
  refuse_if(arguments.words().size() != 1 || !contains(roles, word),
            "say producer, consumer or processor, and give the program's command after --");
  action::AddProgram program{static_cast<Role>(std::ranges::find(roles, word) - roles.begin()),
                             arguments.all("topic")};
  (void)arguments.required("topic");
  const KeyValues only_for{
      {"to", "processor"}, {"effects", "consumer"}, {"work", "consumer"}, {"feed", "producer"}};
  for (const auto& [flag, role] : only_for) {
    refuse_if(word != role && arguments.has(flag), "--{} is for a {}", flag, role);
  }
  refuse_if(word == "producer" && has_placeholder(arguments, "{service}"),
            "{service} is for a consumer or a processor");
  Texts names = program.topics;
  if (word == "processor") names.push_back(program.output = arguments.required("to"));
  for (const std::string& name : names) {
    require_topic_name(name, true);
    refuse_if(std::ranges::count(names, name) > 1, "--topic and --to name " + name + " twice");
  }
  return program;
}

// (1)
void require_work(const TrialResult& result, const action::AddProgram& program) {
  const bool consumes = program.role == Role::consumer;
  const bool only_logs = consumes && !result.did_work && result.seen.labels_in_errors;
  refuse_if(
      only_logs || result.repeats_all, "even without a fault, {}. This looks like logging.\n{}",
      only_logs ? "the labels are only on standard error" : "every label is there more than once",
      consumes ? "Say which lines are work with --work REGEX, such as --work '^billed'."
               : "Let just one output record, and one call of the service, have each label.");
  if (result.did_work && result.stalled.empty()) return;
  std::string why = "even without a fault, the check cannot go on: " + result.stalled;
  if (result.stalled.empty()) {
    why += result.seen.connects ? "the program did no work" : "the program never connected";
  }
  if (!result.seen.connects) {
    why +=
        "\nIt finds the cluster through {bootstrap} in its arguments, or KAFKA_BOOTSTRAP_SERVERS.";
  } else if (!result.did_work) {
    why += "\nEach input is a label, or what --record makes of it. The label is looked for in " +
           (program.output.empty()
                ? "what it prints, what --effects prints, or its calls of {service}."
                : "the committed values of " + program.output + ".");
  }
  if (result.seen.connects && program.role != Role::producer) {
    why +=
        "\nIf it reads only one partition, give --partitions 1. If it cannot read the keys, give "
        "--no-keys.";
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
    if (row.result.went_wrong()) break;
  }
  refuse_if(shown == nullptr, "--html has nothing to show: that trial is not applicable");
  write_file(path, shown->result.page);
  fmt::print(stderr, "Wrote the trial {} to {}\n", shown->trial.name, printable(path));
}

int run_check(const Arguments& arguments) {
  const action::AddProgram program = role_and_topics(arguments);
  (void)chosen_program(arguments, "");
  TrialTopics topics = arguments.has("no-keys") ? TrialTopics{1, false} : TrialTopics{};
  topics.partitions =
      arguments.integer("partitions", 1, topics.have_keys ? 7 : 1).value_or(topics.partitions);
  const std::int64_t repeats = arguments.integer("repeat", 1, 1000).value_or(1);
  const std::string kept = arguments.text("keep").value_or("");
  refuse_if(std::filesystem::exists(kept) &&
                !(std::filesystem::is_directory(kept) && std::filesystem::is_empty(kept)),
            "--keep needs a folder that is new or empty, and " + in_quotes(kept) + " is neither");
  const std::optional<std::string> junit = arguments.text("junit");
  if (junit) write_file(*junit, "");  // No old result may stay.
  CheckReport report{.role = program.role, .is_partial = arguments.has("only")};
  report.seed = arguments.integer("seed", 0, INT64_MAX).value_or(seed_from_system() % 1'000'000);
  if (const auto claim = arguments.text("claim")) report.claim = guarantee_named(*claim);
  const std::optional<std::string> page = page_path(arguments);
  const std::optional<std::string> only = arguments.text("only");
  const std::vector<ProgramTrial> trials = trials_for(program, topics, report.seed);
  if (only) require_name(names_of(trials), *only, "trial");
  for (const ProgramTrial& trial : trials) {
    if (report.rows.empty() || !only || trial.name == only) report.rows.push_back({trial});
  }

  ignore_write_signals();
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (number != SIGHUP || !ignores_hangup()) std::signal(number, [](int) { told_to_stop = 1; });
  }
  fmt::print(stderr, "Trying the program without a fault\n");
  run_trials({{&report.rows.front(), report.rows.front().trial, report.seed}}, arguments);
  require_work(report.rows.front().result, program);
  report.seen = report.rows.front().result.seen;

  std::vector<Job> jobs;
  for (std::uint64_t seed = report.seed; seed < report.seed + repeats; ++seed) {
    for (const ProgramTrial& trial : trials_for(program, topics, seed)) {
      auto* row = find_by(report.rows, [](auto& each) { return each.trial.name; }, trial.name);
      if (row == nullptr || row == &report.rows.front()) continue;
      row->result.not_applicable =
          why_not_applicable(trial, report.seen, arguments.has("effects"));  // (2)
      if (row->result.not_applicable.empty()) jobs.push_back({row, trial, seed});
    }
  }
  if (!jobs.empty()) {
    fmt::print(stderr, "Running {} with faults\n", count_of(std::ssize(jobs), "trial"));
  }
  run_trials(jobs, arguments);
  if (only && report.rows.size() > 1) report.rows.erase(report.rows.begin());

  if (arguments.has("json")) {
    print_json(report.json());
  } else {
    fmt::print(stderr, "\n");
    TextPage text = standard_output_page();
    report.print(text);
  }
  if (junit) write_file(*junit, report.junit());
  if (page) write_trial_page(report, *page);
  return report.objection().empty() ? 0 : 1;
}

}  // namespace

Command check_command() {
  const std::vector<Flag> own{
      {"topic", "TOPIC", "A topic that a producer writes, or that the others read.", true},
      {"to", "TOPIC", "The topic that a processor writes."},
      {"partitions", "N", "How many partitions each topic has. 3 by default."},
      {"no-keys", "", "Send inputs with no key, to one partition. Keys are k0 to k6 by default."},
      {"claim", "GUARANTEE",
       "Exit with 1 unless this holds: exactly-once, at-least-once or at-most-once. The names "
       "effects-once, no-loss and no-duplicates mean the same."},
      {"only", "TRIAL", "Run one trial. That can refute a guarantee, but cannot show one."},
      {"repeat", "N", "Run each trial with a fault so many times, with one seed after another."},
      {"seed", "N", "It decides the labels, and the moments of the kills. A new one by default."},
      {"keep", "DIR", "Save each trial's script, output, folder and command there."},
      {"junit", "FILE", "Also write the report as JUnit's XML."},
      {"jobs", "N", "How many trials run at once. 20 by default, and one with a fixed port."},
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
