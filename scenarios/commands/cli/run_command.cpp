// `minikafka run`: replays a script as text, step by step or as a page, on the stage that --on
// names.
#include <termios.h>
#include <unistd.h>

#include "common/native/serving.h"
#include "scenarios/commands/cli/program_process.h"
#include "scenarios/views/reports/narrator.h"
#include "scenarios/views/reports/report.h"
#include "scenarios/views/reports/step_viewer.h"

namespace minikafka {
namespace {

// Real time passes slowly. This says so on standard error whenever one line takes long.
class WaitingNotice final : public StoryListener {
 public:
  WaitingNotice(Clock& clock, StoryListener& next) : clock_(clock), next_(next) {}

  void hear(const Entry& entry) override {
    if (const Line* line = entry.as<Line>()) {
      doing_ = shorten(printable(line->text), 50);
      since_ = clock_.now();
      due_ = since_ + interval;
    }
    next_.hear(entry);
  }

  void end() override { next_.end(); }

  void time_passes(Duration now) override {
    next_.time_passes(now);
    if (clock_.now() < due_) return;
    due_ = clock_.now() + interval;
    fmt::print(stderr, "          ... {}s so far: {}\n", (clock_.now() - since_) / 1s, doing_);
  }

 private:
  static constexpr Duration interval = 5s;

  Clock& clock_;
  StoryListener& next_;
  std::string doing_;
  Time since_ = clock_.now();
  Time due_ = since_ + interval;
};

// It leaves no process and no folder behind, but for Kafka's logs after a failure.
Run run_for_real(const Arguments& arguments, Script script, Story::Detail detail,
                 StoryListener& listener) {
  const std::optional<std::string> kafka_home = arguments.text("kafka-home");
  raise_open_file_limit();
  EventLoop loop;
  loop.on_stop_signal([] { throw std::runtime_error("interrupted"); });
  TemporaryFolder folder;
  const auto keep_logs = [&] {
    if (!kafka_home) return;
    folder.keep();
    fmt::print(stderr, "Kafka's logs and data are kept in {}\n", folder.path());
  };

  WaitingNotice notice(loop, listener);
  Story story(std::max(detail, Story::Detail::decisions), &notice);
  std::optional<Program> program;
  std::optional<ProgramPorts> ports;
  if (!arguments.program().empty()) {
    program = chosen_program(arguments, folder.path() + "/program");
    ports.emplace(loop, *program);
    ignore_write_signals();
  }
  const RealStageOptions where{loop, folder.path(), &story, first_broker_address(arguments), 10ms};
  const std::unique_ptr<Stage> stage = kafka_home            ? make_kafka_stage(where, *kafka_home)
                                       : arguments.has("on") ? make_processes_stage(where)
                                                             : make_in_process_stage(where);
  stage->faults().show_wire = arguments.has("wire");
  try {
    Run run = run_script(std::move(script), *stage, story, program ? &*program : nullptr);
    if (program && !program->failure.empty()) {
      const std::string end = join(transformed(program->last_output, printable), "\n  ");
      fmt::print(stderr, "The end of the program's output:\n  {}\n", end);
    }
    if (!run.passed()) keep_logs();
    return run;
  } catch (const std::runtime_error&) {
    if (loop.last_signal() == 0) keep_logs();
    throw;
  }
}

// Whether the arguments name a real stage, and not the simulator.
bool runs_for_real(const Arguments& arguments) {
  const Texts stages{"sim", "processes", "kafka"};
  const std::string name = arguments.text("on").value_or("sim");
  refuse_if(!contains(stages, name),
            "--on takes sim, processes or kafka" + did_you_mean(name, stages));
  refuse_if((name == "kafka") != arguments.has("kafka-home"),
            "--on kafka and --kafka-home DIR go together");
  return name != "sim" || !arguments.program().empty();
}

// While it lives, keys arrive one by one and unechoed. Ctrl-C is a key too, so that it always ends.
class RawTerminal {
 public:
  RawTerminal() {
    tcgetattr(STDIN_FILENO, &before_);
    termios raw = before_;
    raw.c_lflag &= ~(ICANON | ECHO | ISIG);
    raw.c_cc[VMIN] = 1;
    raw.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  }
  RawTerminal(const RawTerminal&) = delete;
  RawTerminal& operator=(const RawTerminal&) = delete;
  ~RawTerminal() {
    tcsetattr(STDIN_FILENO, TCSANOW, &before_);
    std::putchar('\n');  // A screen ends without one.
  }

 private:
  termios before_{};
};

// Returns at `q`, or when the input ends. Without a terminal, screens follow one another.
void step_through(StepViewer& viewer) {
  const bool terminal = isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0;
  std::optional<RawTerminal> raw;
  if (terminal) raw.emplace();
  const auto show = [&] {
    constexpr std::string_view clear = "\x1b[H\x1b[2J";
    fmt::print("{}{}{}", terminal ? clear : "", join(viewer.screen(), "\n"), terminal ? "" : "\n");
    flush_output();
  };

  show();
  std::array<char, 4096> buffer{};
  for (ssize_t size = 0; (size = read(STDIN_FILENO, buffer.data(), buffer.size())) > 0;) {
    for (std::string_view typed(buffer.data(), size); !typed.empty();) {
      using Key = StepViewer::Key;
      const Key key = take_key(typed);
      // At the end a clicker does nothing more, but piped input such as `yes` must end.
      if (key == Key::quit || (key == Key::forward && viewer.at_end() && !terminal)) return;
      viewer.press(key);
      if (key != Key::other) show();
    }
  }
}

// The chapters of the tour that show the code behind a lesson.
Texts chapter_ids(const Script& script) {
  return transformed(first_of(chapters_of(script.name), 4), &Chapter::id);
}

int replay_in_steps(const Arguments& arguments) {
  for (const std::string flag : {"json", "wire", "html", "on"}) {
    refuse_if(arguments.has(flag), "--step cannot be combined with --" + flag);
  }
  const Script script = chosen_script(script_name(arguments), arguments);
  StepViewer viewer(record_steps(script), use_colour(), chapter_ids(script), arguments.has("all"));
  step_through(viewer);
  return viewer.run().passed() ? 0 : 1;
}

int replay_as_page(const Arguments& arguments) {
  for (const std::string flag : {"json", "wire"}) {
    refuse_if(arguments.has(flag), "--html cannot be combined with --" + flag);
  }
  refuse_if(arguments.text("on").value_or("sim") != "sim",
            "--html needs the simulator, the one stage that can be stopped at each step");
  const std::string path = page_path(arguments).value_or("");
  const std::string variant = arguments.text("variant").value_or("");
  bool passed = false;
  const std::string data = page::lesson_data(
      seeded_script(script_name(arguments), arguments), variant, chosen_overrides(arguments),
      [&](const Run& run) { passed |= run.script.variant == variant && run.passed(); });
  write_file(path, page::document(data));
  fmt::print("Wrote {}{}\n", printable(path), passed ? "" : ", in which an expectation FAILED");
  return passed ? 0 : 1;
}

void refuse_misplaced_flags(const Arguments& arguments) {
  if (arguments.program().empty()) {
    for (const Flag& flag : program_flags()) {
      refuse_if(arguments.has(flag.name), "--" + flag.name + " needs a program, after --");
    }
  } else if (arguments.has("step") || arguments.has("html") || arguments.text("on") == "sim") {
    throw InputError(
        "a program runs in real time, and --step, --html and --on sim need the simulator");
  }
}

int replay(const Arguments& arguments) {
  refuse_misplaced_flags(arguments);
  if (arguments.has("step")) return replay_in_steps(arguments);
  if (arguments.has("html")) return replay_as_page(arguments);
  const bool json = arguments.has("json");
  refuse_if(json && arguments.has("wire"), "--wire is part of the text, not of --json");
  const Script script = chosen_script(script_name(arguments), arguments);

  TextPage page = standard_output_page();
  Narrator narrator(page, script, arguments.has("all") || arguments.has("wire"));
  const Story::Detail detail = json ? Story::Detail::outcome : Story::Detail::everything;
  StoryListener nobody;
  StoryListener& listener = json ? nobody : narrator;
  const Run run = runs_for_real(arguments)
                      ? run_for_real(arguments, script, detail, listener)
                      : simulate(script, detail, &listener, arguments.has("wire"));
  if (json) {
    print_json(run_json(run));
  } else {
    print_report(run, page, chapter_ids(run.script));
  }
  return run.passed() ? 0 : 1;
}

}  // namespace

Command run_command() {
  const std::vector<Flag> own{
      {"all", "", "Also tell the steps and the numbers that decide nothing in this script."},
      {"step", "", "Show one step at a time, forward and back."},
      {"on", "sim|processes|kafka",
       "Where it runs: in the simulator (the default), on one minikafka process for each node, or "
       "on Apache Kafka."},
      {"kafka-home", "DIR", "For --on kafka: a folder with Kafka's jars in libs/."},
      {"html", "FILE", "Write a page to step through, with each variant as a tab."},
      {"json", "", "Print the outcome as one JSON object, and no story."},
      {"wire", "", "Also show each frame, decoded."}};
  return {.name = "run",
          .words = "LESSON|FILE [-- COMMAND...]",
          .summary = "Replay a lesson, by its name or number, or a scenario file, as a story.",
          .flags = flags_of({script_flags(), own, program_flags()}),
          .run = replay,
          .takes_program = true};
}

}  // namespace minikafka
