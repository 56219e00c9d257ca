#include <fmt/format.h>

#include <cstring>
#include <fstream>

#include <filesystem>

#include "common/base/text.h"
#include "scenarios/engine/commands/lesson_commands.h"
#include "scenarios/engine/commands/stage_choice.h"
#include "scenarios/engine/commands/step_through.h"
#include "scenarios/engine/lessons.h"
#include "scenarios/engine/narration/narrator.h"
#include "scenarios/engine/narration/report.h"
#include "scenarios/engine/page/pages.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/tour/tour.h"

namespace minikafka {
namespace {

// The chapters of the tour that show the code behind a lesson.
std::vector<std::string> chapter_ids(const Script& script) {
  std::vector<std::string> ids;
  for (const Chapter* chapter : chapters_of(script.name)) ids.push_back(chapter->id);
  return ids;
}

int replay_in_steps(const Arguments& arguments) {
  for (const std::string flag : {"json", "wire", "html", "on"}) {
    if (arguments.has(flag)) throw InputError("--step cannot be combined with --" + flag);
  }
  const Script script = chosen_script(arguments);
  StepViewer viewer(record_steps(script), use_colour(), chapter_ids(script));
  step_through(viewer);
  return viewer.run().passed() ? 0 : 1;
}

int replay_as_page(const Arguments& arguments) {
  for (const std::string flag : {"json", "wire"}) {
    if (arguments.has(flag)) throw InputError("--html cannot be combined with --" + flag);
  }
  if (arguments.text("on").value_or("sim") != "sim") {
    throw InputError("--html needs the simulator, the one stage that can be stopped at each step");
  }
  const std::string path = page_path(arguments).value_or("");
  const auto [html, passed] =
      page::lesson_page(seeded_script(script_name(arguments), arguments),
                        arguments.text("variant").value_or(""), chosen_overrides(arguments));
  write_file(path, html);
  fmt::print("Wrote {}{}\n", printable(path), passed ? "" : ", in which a check FAILED");
  return passed ? 0 : 1;
}

int replay(const Arguments& arguments) {
  if (arguments.has("step")) return replay_in_steps(arguments);
  if (arguments.has("html")) return replay_as_page(arguments);
  const bool json = arguments.has("json");
  if (json && arguments.has("wire")) throw InputError("--wire is part of the text, not of --json");
  Script script = chosen_script(arguments);

  TextPage page = standard_output_page();
  Narrator narrator(page, script);
  const Run run = run_on_chosen_stage(arguments, std::move(script),
                                      json ? Story::Detail::outcome : Story::Detail::everything,
                                      json ? nullptr : &narrator);
  if (json) {
    fmt::print("{}\n", printable_json(report_json(run)));
  } else {
    print_report(run, page, chapter_ids(run.script));
  }
  return run.passed() ? 0 : 1;
}

}  // namespace

TextPage standard_output_page() {
  const auto write = [](const std::string& line) {
    fmt::print("{}\n", line);
    flush_output();
  };
  return {write, use_colour()};
}

void write_file(const std::string& path, const std::string& content) {
  std::ofstream file(path, std::ios::binary);
  file << content << std::flush;
  if (!file) throw InputError(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
}

std::vector<Flag> script_flags() {
  return {
      {"variant", "NAME", "Use the settings of one of the script's variants."},
      {"set", "[WHO:]KEY=VALUE",
       "Change a setting wherever it applies, or for one client or topic. The script's "
       "expectations are then skipped.",
       true},
      {"seed", "N", "The simulator's seed. The same seed gives the same run."},
  };
}

const std::string& script_name(const Arguments& arguments) {
  if (arguments.words().size() == 1) return arguments.words()[0];
  throw InputError("name one lesson or file; `minikafka lessons` lists the lessons");
}

Script seeded_script(const std::string& name, const Arguments& arguments) {
  Script script = load_script(name);
  script.seed = arguments.integer("seed", 0, INT64_MAX).value_or(script.seed);
  return script;
}

std::vector<Override> chosen_overrides(const Arguments& arguments) {
  std::vector<Override> overrides;
  for (const std::string& text : arguments.all("set")) overrides.push_back(parse_override(text));
  return overrides;
}

std::optional<std::string> page_path(const Arguments& arguments) {
  namespace fs = std::filesystem;
  std::optional<std::string> path = arguments.text("html");
  if (!path) return path;
  std::error_code missing;
  // The shell turns `--html *.scenario` into a line that would write one script over another.
  bool is_script = path->ends_with(".scenario") && fs::exists(*path, missing);
  for (const std::string& input : arguments.words()) {
    const bool built_in = std::ranges::count(all_lessons(), input, &Lesson::name) > 0;
    is_script |= !built_in && fs::equivalent(input, *path, missing);
  }
  if (!is_script) return path;
  throw InputError("--html would replace the script " + *path + "; give the page another name");
}

Script chosen_script(const std::string& name, const Arguments& arguments) {
  return configure(seeded_script(name, arguments), arguments.text("variant").value_or(""),
                   chosen_overrides(arguments));
}

Script chosen_script(const Arguments& arguments) {
  return chosen_script(script_name(arguments), arguments);
}

Command run_command() {
  std::vector<Flag> flags = script_flags();
  flags.push_back({"step", "", "Show one step at a time, forward and back."});
  for (const Flag& flag : stage_flags()) flags.push_back(flag);
  flags.push_back({"html", "FILE", "Write a page to step through, with each variant as a tab."});
  flags.push_back({"json", "", "Print the outcome as one JSON object, and no story."});
  flags.push_back({"wire", "", "Also show each frame, decoded."});
  return {.name = "run",
          .words = "LESSON|FILE",
          .summary = "Replay a lesson or a scenario file as a story with a verdict.",
          .flags = flags,
          .run = replay};
}

}  // namespace minikafka
